/** Ends a run early. Only `model` is a failure of the model's, and after `answered` it is graded as any other; `input` and `quota` end the whole evaluation too. */
export class Halt extends Error {
  override name = "Halt";
  readonly kind: "model" | "answered" | "broken" | "departed" | "cap" | "interrupt" | "quota" | "input";

  constructor(kind: Halt["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}
