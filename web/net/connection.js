// The socket: keeps it alive, brings it back when it breaks, and resends what is safe to resend.

import { decode, encode } from "./codec.js";

const PING_MS = 4000;
const SILENCE_MS = 10000;
const LONGEST_DELAY_MS = 4000;
const LONGEST_TURNED_AWAY_MS = 30000;
const TOO_FAST_MS = 250;
// The server forgets these with the connection, so a second copy could start a second match.
const NOT_RESENT = ["seek", "challenge", "accept"];

export class Refusal extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export function randomText(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function openSocket(hello) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(encode({ type: "hello", protocol: 1, ...hello }));
  return socket;
}

/** Say hello on a socket of its own, to claim a name or try a token. Resolves with the welcome. */
export function tryHello(hello) {
  const socket = openSocket(hello);
  return new Promise((resolve, reject) => {
    socket.onclose = () => reject(new Refusal({ code: "lost", message: "the server cannot be reached" }));
    socket.onmessage = ({ data }) => {
      const answer = decode(data);
      if (answer.type === "welcome") resolve(answer);
      else reject(new Refusal(answer));
      socket.close();
    };
  });
}

/** Besides the wire's events it emits `lost` when the link breaks, and `refused` when a hello fails. */
export class Link {
  #events = new EventTarget();
  #client = randomText(8);
  #pending = new Map();
  #nextId = 1;
  #delayMs = 0;
  #socket = null;
  #waitingSince = null;
  #retry = null;
  #stopped = false;
  #credentials;
  open = false;
  turnedAway = null; // the server's reason, while it has no room for this connection

  constructor(credentials) {
    this.#credentials = credentials;
  }

  start() {
    this.#connect();
    setInterval(() => this.#probe(), PING_MS);
    // A phone that wakes, or finds its network again, should not sit out a delay.
    const hurry = () => (this.#socket ? this.#probe() : this.#connect());
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", () => document.hidden || hurry());
  }

  stop() {
    this.#stopped = true;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket = null;
  }

  on(type, listener, signal) {
    this.#events.addEventListener(type, (event) => listener(event.detail), { signal });
  }

  /** Call `listener` now if the link is up, and each time that it comes back. */
  whileOpen(listener, signal) {
    this.on("welcome", listener, signal);
    if (this.open) listener();
  }

  /** Resolves with the direct answer, or rejects with a Refusal. It waits out a break in the link, and the limit on messages. */
  ask(type, fields = {}) {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      const request = { type, frame: encode({ type, id, ...fields }), sent: this.open, resolve, reject };
      this.#pending.set(id, request);
      if (this.open) this.#send(request.frame);
    });
  }

  #send(frame) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }

  #connect() {
    clearTimeout(this.#retry);
    if (this.#stopped) return;
    this.#socket = openSocket({ client: this.#client, views: true, ...this.#credentials() });
    this.#waitingSince = Date.now();
    this.turnedAway = null;
    this.#socket.onmessage = ({ data }) => this.#receive(decode(data));
    this.#socket.onclose = () => this.#lose();
  }

  #probe() {
    if (!this.#socket) return;
    if (this.#waitingSince === null) {
      this.#waitingSince = Date.now();
      this.#send(encode({ type: "ping" }));
    } else if (Date.now() - this.#waitingSince > SILENCE_MS) {
      this.#lose();
    }
  }

  #lose() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.open = false;
    for (const [id, request] of this.#pending) {
      if (request.sent && NOT_RESENT.includes(request.type)) {
        this.#pending.delete(id);
        request.reject(new Refusal({ code: "lost", message: "the link to the server broke; try again" }));
      }
    }
    this.#delayMs = Math.min(2 * this.#delayMs + 200, this.turnedAway ? LONGEST_TURNED_AWAY_MS : LONGEST_DELAY_MS);
    this.#retry = setTimeout(() => this.#connect(), this.#delayMs * (0.5 + Math.random() / 2));
    this.#emit("lost");
  }

  #receive(event) {
    this.#waitingSince = null;
    const request = this.#pending.get(event.re);
    if (request && event.code === "rate_limited") return this.#sendLater(request);
    if (!this.open && ["rate_limited", "busy"].includes(event.code)) this.turnedAway = event.message;
    if (request) {
      this.#pending.delete(event.re);
      if (event.type === "error") return request.reject(new Refusal(event));
      request.resolve(event);
    }
    if (event.type === "welcome") {
      this.open = true;
      this.#delayMs = 0;
      for (const each of this.#pending.values()) {
        each.sent = true;
        this.#send(each.frame);
      }
    }
    this.#emit(event.type === "error" && !this.open ? "refused" : event.type, event);
  }

  /** The server has done nothing about it, so any request is safe to send again. */
  #sendLater(request) {
    request.sent = false;
    setTimeout(() => {
      if (request.sent || !this.open) return;
      request.sent = true;
      this.#send(request.frame);
    }, TOO_FAST_MS * (1 + Math.random()));
  }

  #emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
