/** One row of a table of attrition. */
export interface AttritionStep {
  /** What a row needs in order to stay, or for the first step what was counted. It holds no text from the records. */
  step: string;
  /** The rows that are left after it. */
  rows: number;
}

/** How well a model's risks agree with what happened to held-out patients. */
export interface Calibration {
  /** Of the outcome's log odds on the model's. 1 is ideal, and less means that the risks are too extreme. */
  slope: number;
  /** What must be added to the log odds for the mean risk to be right. 0 is ideal. */
  intercept: number;
  /** From the lowest risk up, each with its mean `predicted` risk. None has a small cell of cases or controls. */
  bins: { rows: number; cases: number; predicted: number }[];
}
