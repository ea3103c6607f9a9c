/** The codes or keys of a document, which spaces, commas, semicolons or pipes set apart. A blank line is no document. */
export function splitCodes(document: string): string[] | undefined {
  return document.match(/[^\s,;|"]+/g) ?? undefined;
}

/** Whether most terms of these documents have this shape. */
export function mostly(shape: RegExp, documents: readonly string[]): boolean {
  const terms = documents.flatMap((document) => splitCodes(document.slice(0, 10_000)) ?? []);
  return terms.filter((term) => shape.test(term)).length > terms.length / 2;
}
