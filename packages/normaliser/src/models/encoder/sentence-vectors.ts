import type { Services } from '../../services.js';
import type { Encode, Pooling } from './transformer.js';

const batchSize = 32;
/** Beyond this many texts, only those of training are remembered, so a long file of phrases takes no more memory. */
const mostRemembered = 50_000;

/** Encodes texts, and remembers them, since folds and held-out parts share most of theirs. */
export class SentenceVectors {
  private readonly known = new Map<string, Float32Array>();

  constructor(
    private readonly encode: Encode,
    private readonly pooling: Pooling,
  ) {}

  /** A row for each text. */
  async of(texts: readonly string[], services: Services, { training = false } = {}): Promise<Float32Array> {
    const fresh = training || this.known.size < mostRemembered ? this.known : new Map<string, Float32Array>();
    // A batch is padded to its longest text, so texts of a length go together.
    const missing = texts.filter((text) => !this.known.has(text)).sort((a, b) => a.length - b.length);
    for (let start = 0; start < missing.length; start += batchSize) {
      const batch = missing.slice(start, start + batchSize);
      const values = await this.encode(batch, this.pooling);
      const width = values.length / batch.length;
      batch.forEach((text, row) => fresh.set(text, values.subarray(row * width, (row + 1) * width)));
      if (training) services.progress('Encoding', start + batch.length, missing.length);
      await services.pause();
    }
    const rows = texts.map((text) => this.known.get(text) ?? fresh.get(text)!);
    const values = new Float32Array(rows.length * (rows[0]?.length ?? 0));
    rows.forEach((vector, row) => values.set(vector, row * vector.length));
    return values;
  }
}
