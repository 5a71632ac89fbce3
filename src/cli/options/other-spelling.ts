import { Option } from "commander";

/** A flag that `--help` leaves out, whose value is stored as that of the flag that it shows. */
export class OtherSpelling extends Option {
  readonly #key: string;

  /** `key` is the camelCase name of the flag that is shown. */
  constructor(flags: string, key: string) {
    super(flags);
    this.#key = key;
    this.hideHelp();
  }

  override attributeName(): string {
    return this.#key;
  }
}
