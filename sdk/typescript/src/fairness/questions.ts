/** What only the player can decide. docs/sdk.md says what each topic means. */
export interface Question {
  topic: "OTHER_TERMS" | "PLEDGE" | "NO_PLEDGES" | "NEW_KEY";
  sentence: string;
}

export type Ask = (question: Question) => boolean | Promise<boolean>;
