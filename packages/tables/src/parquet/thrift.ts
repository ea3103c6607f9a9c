// The part of Thrift's compact protocol that Parquet's headers need.

/** A struct is its fields by id. A number is an i32, and a bigint an i64. */
export type Thrift = number | bigint | string | Thrift[] | Struct;
export type Struct = { [id: number]: Thrift | undefined };

const types = { i32: 5, i64: 6, binary: 8, list: 9, struct: 12 };

function typeOf(value: Thrift): number {
  if (typeof value === 'object') return Array.isArray(value) ? types.list : types.struct;
  return typeof value === 'string' ? types.binary : typeof value === 'number' ? types.i32 : types.i64;
}

export function varint(value: number): number[] {
  return value < 128 ? [value] : [128 + (value % 128), ...varint(Math.floor(value / 128))];
}

/** No number may be negative, and no id more than 15 above the one before. */
export function encode(value: Thrift): Buffer {
  const join = (start: number[], parts: Buffer[]) => Buffer.concat([Buffer.from(start), ...parts]);
  if (typeof value === 'string') return join(varint(Buffer.byteLength(value)), [Buffer.from(value)]);
  if (typeof value !== 'object') return Buffer.from(varint(2 * Number(value)));
  if (Array.isArray(value)) {
    const [{ length }, type] = [value, typeOf(value[0] ?? {})];
    return join(length < 15 ? [16 * length + type] : [240 + type, ...varint(length)], value.map(encode));
  }
  let last = 0;
  const fields = Object.entries(value).flatMap(([id, field]) =>
    field === undefined ? [] : join([16 * (-last + (last = Number(id))) + typeOf(field)], [encode(field)]),
  );
  return Buffer.concat([...fields, Buffer.of(0)]);
}

/** Reads on from a place in some bytes. Going past their end is a RangeError. */
export class Cursor {
  at = 0;

  constructor(readonly bytes: Buffer) {}

  varint(): number {
    const byte = this.bytes.readUInt8(this.at++);
    return byte < 128 ? byte : byte - 128 + 128 * this.varint();
  }

  take(length: number): Buffer {
    if (!(this.at + length <= this.bytes.length)) throw new RangeError('The page is cut short.');
    return this.bytes.subarray(this.at, (this.at += length));
  }

  /** The numbers of a struct that holds only numbers and such structs, in order. */
  numbers(): number[] {
    const numbers: number[] = [];
    for (let head; (head = this.take(1)[0]) !== 0;)
      numbers.push(...(head % 16 === types.struct ? this.numbers() : [this.varint() / 2]));
    return numbers;
  }
}
