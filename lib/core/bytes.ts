// Bytes and text.

const ENCODER = new TextEncoder();
const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });

export function utf8Bytes(text: string): Uint8Array {
  return ENCODER.encode(text);
}

/** A byte that is not UTF-8 becomes U+FFFD. */
export function utf8Text(bytes: Uint8Array): string {
  return DECODER.decode(bytes);
}

/** A function can be given only so many arguments. */
const BYTES_PER_CALL = 2 ** 13;

/** One character for each byte, with the same code. */
export function binaryString(bytes: Uint8Array): string {
  let text = "";
  for (let first = 0; first < bytes.length; first += BYTES_PER_CALL) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(first, first + BYTES_PER_CALL));
  }
  return text;
}

export function fromBinaryString(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  return fromBinaryString(atob(text));
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function concatBytes(parts: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let next = 0;
  for (const part of parts) {
    whole.set(part, next);
    next += part.length;
  }
  return whole;
}
