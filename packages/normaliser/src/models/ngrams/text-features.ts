/** A text is a phrase's stems, and then, after this, its terms. Both are joined by spaces. */
export const termMark = '\t';

export function stemsOf(text: string): string {
  const end = text.indexOf(termMark);
  return end < 0 ? text : text.slice(0, end);
}

export function termsOf(text: string): string[] {
  const start = text.indexOf(termMark) + 1;
  return start > 0 && start < text.length ? text.slice(start).split(' ') : [];
}

/** A list of whole numbers that grows. An array of tens of millions would take twice the memory. */
export class NumberList {
  private values = new Uint32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new Uint32Array(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  view(): Uint32Array {
    return this.values.subarray(0, this.length);
  }
}
