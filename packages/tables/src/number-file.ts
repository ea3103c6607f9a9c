import { close, openSync, readSync, writeSync } from 'node:fs';
import { promisify } from 'node:util';

/** A scratch file of 32-bit numbers. Places and lengths count numbers. */
export class NumberFile {
  length = 0;
  private descriptor: number | undefined;

  constructor(private readonly path: string) {
    this.descriptor = openSync(path, 'wx+', 0o600);
  }

  /** Gives the place of the first. */
  append(numbers: Int32Array | Uint32Array): number {
    const place = this.length;
    this.write(place, numbers);
    return place;
  }

  write(place: number, numbers: Int32Array | Uint32Array): void {
    for (let done = 0; done < numbers.byteLength;)
      done += writeSync(this.descriptor!, numbers, done, numbers.byteLength - done, 4 * place + done);
    this.length = Math.max(this.length, place + numbers.length);
  }

  /** Fills `numbers` with those from this place on. */
  read(place: number, numbers: Int32Array | Uint32Array): void {
    for (let done = 0, bytes; done < numbers.byteLength; done += bytes) {
      bytes = readSync(this.descriptor!, numbers, done, numbers.byteLength - done, 4 * place + done);
      if (bytes === 0) throw new Error(`The scratch file ${this.path} was cut short.`);
    }
  }

  async close(): Promise<void> {
    const { descriptor } = this;
    this.descriptor = undefined;
    if (descriptor !== undefined) await promisify(close)(descriptor);
  }
}
