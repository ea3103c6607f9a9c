import { encodeInBatches, type Encode, type Pooling } from '@medvec/sdk/vectors';
import type { ModelServices } from '../../services.js';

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
  async of(
    texts: readonly string[],
    services: ModelServices,
    { training = false } = {},
  ): Promise<Float32Array> {
    const fresh = training || this.known.size < mostRemembered ? this.known : new Map<string, Float32Array>();
    const missing = texts.filter((text) => !this.known.has(text));
    let done = 0;
    for await (const batch of encodeInBatches(this.encode, missing, this.pooling)) {
      for (const [text, vector] of batch) fresh.set(text, vector);
      if (training) services.progress('Encoding', (done += batch.length), missing.length);
      await services.pause();
    }
    const rows = texts.map((text) => this.known.get(text) ?? fresh.get(text)!);
    const values = new Float32Array(rows.length * (rows[0]?.length ?? 0));
    rows.forEach((vector, row) => values.set(vector, row * vector.length));
    return values;
  }
}
