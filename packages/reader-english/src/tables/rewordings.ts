/** A measurement, and what to call a value of it. */
export interface VitalSign {
  /** A pattern for its names. */
  names: string;
  /** In order: a value that is below the number takes the wording. A value with no wording is left as it is. */
  ranges: [below: number, wording?: string][];
}

/** By the usual limits for adults. Where two units overlap, or a value is borderline, it has no wording. */
export const vitalSigns: VitalSign[] = [
  {
    names: 'blood pressure|bp',
    ranges: [
      [40],
      [90, 'low blood pressure'],
      [100],
      [130, 'blood pressure normal'],
      [140],
      [320, 'high blood pressure'],
    ],
  },
  {
    names: 'pulse(?: rate)?|heart ?rate|hr',
    ranges: [
      [15],
      [50, 'slow heart rate'],
      [60],
      [100, 'heart rate normal'],
      [101],
      [320, 'fast heart rate'],
    ],
  },
  {
    names: 'temp(?:erature)?|fever',
    ranges: [
      [25],
      [35, 'hypothermia'],
      [38],
      [45, 'fever'],
      [77],
      [95, 'hypothermia'],
      [100.4],
      [113, 'fever'],
    ],
  },
  {
    names: '(?:blood )?(?:sugars?|glucose)',
    ranges: [
      [0.5],
      [3.9, 'low blood sugar'],
      [40],
      [70, 'low blood sugar'],
      [200],
      [2000, 'high blood sugar'],
    ],
  },
];

/** Patterns for things that people cannot do or have none of, where the lack has a name that shares no word with them. */
export const namedLacks: [pattern: string, name: string][] = [
  ['(?:feel(?:ing)? )?hungry', 'loss of appetite'],
  ['(?:feeling|sensation)(?= in\\b)', 'numbness'],
  ['feel(?= (?:my|his|her)\\b)', 'numbness in'],
  ['strength', 'weakness'],
  ['pee|wee|urinate|pass (?:urine|water)', 'urinary retention'],
  ['poop?|pass (?:a )?stools?', 'constipation'],
  ['(?:stay|keep) awake', 'drowsiness'],
  ['keep (?:food|anything|fluids) down', 'vomiting'],
];
