// Turns messages into msgpack frames and back. Integers are plain numbers, which are exact up to 2^53.

import { Decoder, Encoder } from "../vendor/msgpack.js";

// The library refuses a whole frame that has the key __proto__, and users choose keys: a bot's report, a tag, a move.
// So that key is read as a stand-in, and put back afterwards. No real key is half of a surrogate pair.
const PROTO = "__proto__";
const STAND_IN = "\ud800";
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
const keyDecoder = {
  canBeCached: (length) => length === PROTO.length, // the library reads the other keys itself
  decode(bytes, start, length) {
    const key = utf8.decode(bytes.subarray(start, start + length));
    return key === PROTO ? STAND_IN : key;
  },
};

/** Copies a decoded value with its true keys. Unlike an assignment, `fromEntries` makes __proto__ an ordinary key. */
function restoreKeys(value) {
  if (Array.isArray(value)) return value.map(restoreKeys);
  if (value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key === STAND_IN ? PROTO : key, restoreKeys(item)]));
}

const encoder = new Encoder({ ignoreUndefined: true }); // an undefined field is left out, and not sent as nil
const decoder = new Decoder({ keyDecoder });

export const encode = (message) => encoder.encode(message);
export const decode = (frame) => restoreKeys(decoder.decode(frame));
