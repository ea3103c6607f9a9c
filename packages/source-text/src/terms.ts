/** The codes or keys of a document, which spaces, commas, semicolons or pipes set apart. */
export function splitCodes(document: string): string[] {
  return document.match(/[^\s,;|"]+/g) ?? [];
}

/** Whether most terms of these documents have this shape. */
export function mostly(shape: RegExp, documents: readonly string[]): boolean {
  const terms = documents.flatMap((document) => splitCodes(document.slice(0, 10_000)));
  return terms.filter((term) => shape.test(term)).length > terms.length / 2;
}
