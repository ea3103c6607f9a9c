export function toBase64({ buffer }: Float32Array | Int32Array | Uint16Array | Int8Array): string {
  return Buffer.from(buffer).toString('base64');
}

/** The page's script runs it too. */
export function fromBase64(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}
