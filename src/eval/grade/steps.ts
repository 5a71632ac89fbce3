/** The steps of a run, in order, each with what it means to get past it. */
export const STEPS = {
  offered: "The tool was in the model's prompt, or behind a search that it had",
  searched: "The model searched, if it had to",
  found: "A search gave it the tool",
  called: "The right calls reached the server, and no forbidden one",
  arguments: "Their arguments were right",
  result: "They ended as expected, and the model got their results",
  answer: "The model finished, with the right answer",
} as const;

export type Step = keyof typeof STEPS;

export const STEP_NAMES = Object.keys(STEPS) as Step[];

/** Where a run went wrong, and how, in a sentence or two. */
export interface Miss {
  step: Step;
  reason: string;
}
