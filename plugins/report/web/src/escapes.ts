const PERCENT = 0x25;

function hexValue(byte: number | undefined): number {
  if (byte === undefined) return NaN;
  const lower = byte | 0x20;
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x57 : NaN;
}

/** Returns the bytes that text stands for: %XX is one byte, and all else is itself. */
export function unescapeBytes(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(text);
  let read = 0;
  let written = 0;
  for (let at = bytes.indexOf(PERCENT); at >= 0; at = bytes.indexOf(PERCENT, at + 1)) {
    const value = hexValue(bytes[at + 1]) * 16 + hexValue(bytes[at + 2]);
    if (Number.isNaN(value)) continue;
    if (at > read) bytes.copyWithin(written, read, at);
    written += at - read;
    bytes[written++] = value;
    read = at + 3;
  }
  bytes.copyWithin(written, read);
  return bytes.subarray(0, written + bytes.length - read);
}
