/**
 * The usual lists would change what a phrase means, so this one has no negation (no, not, without), no word
 * of degree or direction (too, up, down, off), and no "a" or "i", as in "hepatitis A" and "type I".
 */
export const stopWords: ReadonlySet<string> = new Set(
  `also am an and are as at be been being by did do does for from had has have having he her him his im in is it
  its ive just me my myself of on or our really she so that the their them then these they this those to was we
  were which with you your`.split(/\s+/),
);
