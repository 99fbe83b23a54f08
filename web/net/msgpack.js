// As much of msgpack as the wire uses: every type but extensions. Integers are exact up to 2^53.

const DEEPEST = 100;
const toBytes = new TextEncoder();
const toText = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

// By first byte: how the number after it is read, and its size.
const NUMBERS = {
  0xca: ["Float32", 4], 0xcb: ["Float64", 8],
  0xcc: ["Uint8", 1], 0xcd: ["Uint16", 2], 0xce: ["Uint32", 4], 0xcf: ["BigUint64", 8],
  0xd0: ["Int8", 1], 0xd1: ["Int16", 2], 0xd2: ["Int32", 4], 0xd3: ["BigInt64", 8],
};
// By first byte: what follows, and the number format of its length.
const SIZED = {
  0xc4: ["bytes", 0xcc], 0xc5: ["bytes", 0xcd], 0xc6: ["bytes", 0xce],
  0xd9: ["text", 0xcc], 0xda: ["text", 0xcd], 0xdb: ["text", 0xce],
  0xdc: ["list", 0xcd], 0xdd: ["list", 0xce],
  0xde: ["map", 0xcd], 0xdf: ["map", 0xce],
};
// The first byte of each kind's short form, which holds its length, and the lengths that fit there.
const SHORT = { map: [0x80, 16], list: [0x90, 16], text: [0xa0, 32], bytes: [0, 0] };

export function encode(value) {
  const out = [];

  function number(format, value) {
    const [name, size] = NUMBERS[format];
    const view = new DataView(new ArrayBuffer(size));
    view[`set${name}`](0, name.startsWith("Big") ? BigInt(value) : value);
    out.push(...new Uint8Array(view.buffer));
  }

  function header(kind, length) {
    if (length < SHORT[kind][1]) return out.push(SHORT[kind][0] + length);
    const fits = ([, [each, format]]) => each === kind && length < 256 ** NUMBERS[format][1];
    const [first, [, format]] = Object.entries(SIZED).find(fits);
    out.push(Number(first));
    number(format, length);
  }

  function write(value) {
    if (value === null || value === undefined) {
      out.push(0xc0);
    } else if (typeof value === "boolean") {
      out.push(value ? 0xc3 : 0xc2);
    } else if (typeof value === "number") {
      if (Number.isInteger(value) && value >= -32 && value < 128) return out.push(value & 0xff);
      const format = Number.isSafeInteger(value) ? integerFormat(value) : 0xcb;
      out.push(format);
      number(format, value);
    } else if (typeof value === "string" || value instanceof Uint8Array) {
      const bytes = typeof value === "string" ? toBytes.encode(value) : value;
      header(bytes === value ? "bytes" : "text", bytes.length);
      for (const byte of bytes) out.push(byte);
    } else if (Array.isArray(value)) {
      header("list", value.length);
      value.forEach(write);
    } else {
      const entries = Object.entries(value).filter(([, each]) => each !== undefined);
      header("map", entries.length);
      entries.flat().forEach(write);
    }
  }

  write(value);
  return Uint8Array.from(out);
}

function integerFormat(value) {
  const step = [8, 16, 32, 64].findIndex((bits) => (value < 0 ? value >= -(2 ** (bits - 1)) : value < 2 ** bits));
  return (value < 0 ? 0xd0 : 0xcc) + step;
}

/** Throws a RangeError or a TypeError for anything but one whole value. */
export function decode(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  let at = 0;

  function number(format) {
    const [name, size] = NUMBERS[format];
    at += size;
    return Number(view[`get${name}`](at - size));
  }

  function sized(kind, length, depth) {
    if (length > bytes.length - at || depth > DEEPEST) throw new RangeError("msgpack: cut short, or nested too deep");
    if (kind === "list") return Array.from({ length }, () => read(depth + 1));
    // fromEntries makes even a key named __proto__ an ordinary one.
    if (kind === "map") return Object.fromEntries(Array.from({ length }, () => [read(depth + 1), read(depth + 1)]));
    const part = bytes.slice(at, (at += length));
    return kind === "text" ? toText.decode(part) : part;
  }

  function read(depth) {
    const first = number(0xcc);
    if (first < 0x80) return first;
    if (first >= 0xe0) return first - 0x100;
    if (first < 0xc0) {
      const kind = first < 0x90 ? "map" : first < 0xa0 ? "list" : "text";
      return sized(kind, first - SHORT[kind][0], depth);
    }
    if (first === 0xc0) return null;
    if (first === 0xc2 || first === 0xc3) return first === 0xc3;
    if (first in NUMBERS) return number(first);
    if (first in SIZED) return sized(SIZED[first][0], number(SIZED[first][1]), depth);
    throw new TypeError(`msgpack: no type begins with 0x${first.toString(16)}`);
  }

  const value = read(0);
  if (at < bytes.length) throw new RangeError("msgpack: bytes left over");
  return value;
}
