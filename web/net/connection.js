// Keeps a WebSocket to the server alive, opens another when it breaks, and resends what is safe to resend.

import { decode, encode } from "./codec.js";

const PING_MS = 4000;
const SILENCE_MS = 10000;
const FIRST_DELAY_MS = 200;
const LONGEST_DELAY_MS = 4000;
const LONGEST_DELAY_WHEN_FULL_MS = 30000;
const RATE_LIMITED_DELAY_MS = 250;
// The server forgets these with the connection, so a second copy could start a second match.
const NOT_RESENT = ["seek", "challenge", "accept"];

/** A request has failed, with one of the wire's error codes or with "lost". */
export class Refusal extends Error {
  constructor({ code, message, cause }) {
    super(message, { cause });
    this.code = code;
  }
}

/** Passes events to listeners. A listener that is given a page's `signal` ends with that page. */
export class Emitter {
  #target = new EventTarget();

  on(type, listener, signal) {
    this.#target.addEventListener(type, (event) => listener(event.detail), { signal });
  }

  emit(type, detail) {
    this.#target.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function openSocket(hello, onEvent, onClose) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(encode({ type: "hello", protocol: 1, ...hello }));
  socket.onmessage = ({ data }) => onEvent(decode(data));
  socket.onclose = onClose;
  return socket;
}

/** Says hello on a socket of its own, to claim a name or try a token. Resolves with the welcome. */
export function tryHello(hello) {
  return new Promise((resolve, reject) => {
    const onAnswer = (answer) => {
      if (answer.type === "welcome") resolve(answer);
      else reject(new Refusal(answer));
      socket.close();
    };
    const socket = openSocket(hello, onAnswer, () => reject(new Refusal({ code: "lost", message: "the server cannot be reached" })));
  });
}

/** Emits each of the wire's events, and also "lost" when the socket breaks and "refused" when a hello fails. */
export class Connection extends Emitter {
  open = false; // whether the present socket has been welcomed
  whyFull = null; // the server's reason, while it has no room for this connection
  #clientId = randomHex(8);
  #pending = new Map(); // the requests that await an answer, by id
  #nextId = 1;
  #socket = null;
  #waitingSince = null; // when the unanswered hello or ping was sent
  #delayMs = 0;
  #reconnectTimer;
  #stopped = false;
  #credentials;

  /** `credentials` is called for each hello, and gives its name and token. */
  start(credentials) {
    this.#credentials = credentials;
    this.#connect();
    setInterval(() => this.#checkAlive(), PING_MS);
    // A phone that wakes, or finds its network again, should not sit out a delay.
    const hurry = () => (this.#socket ? this.#checkAlive() : this.#connect());
    addEventListener("online", hurry);
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) hurry();
    });
  }

  stop() {
    this.#stopped = true;
    this.#dropSocket();
  }

  /** Says hello again, and resolves with the new welcome. Only a welcome lists the games. */
  renew() {
    if (this.#socket) this.#dropSocket();
    this.#connect();
    const once = new AbortController();
    return new Promise((resolve) => this.on("welcome", resolve, once.signal)).finally(() => once.abort());
  }

  /** Calls `listener` now if the connection is open, and each time that it opens again. */
  whileOpen(listener, signal) {
    this.on("welcome", listener, signal);
    if (this.open) listener();
  }

  /** Resolves with the direct answer, or rejects with a Refusal. It waits out a broken socket, and the limit on messages. */
  ask(type, fields = {}) {
    const id = this.#nextId++;
    return new Promise((resolve, reject) => {
      const request = { type, frame: encode({ type, id, ...fields }), sent: false, resolve, reject };
      this.#pending.set(id, request);
      if (this.open) this.#send(request);
    });
  }

  #send(request) {
    request.sent = true;
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(request.frame);
  }

  #connect() {
    clearTimeout(this.#reconnectTimer);
    if (this.#stopped) return;
    const hello = { client: this.#clientId, views: true, ...this.#credentials() };
    this.#socket = openSocket(hello, (event) => this.#receive(event), () => this.#reconnectLater());
    this.#waitingSince = Date.now();
    this.whyFull = null;
  }

  #checkAlive() {
    if (!this.#socket) return;
    if (this.#waitingSince === null) {
      this.#waitingSince = Date.now();
      this.#send({ frame: encode({ type: "ping" }) });
    } else if (Date.now() - this.#waitingSince > SILENCE_MS) {
      this.#reconnectLater();
    }
  }

  #dropSocket() {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.open = false;
  }

  #reconnectLater() {
    this.#dropSocket();
    for (const [id, request] of this.#pending) {
      if (!request.sent || !NOT_RESENT.includes(request.type)) continue;
      this.#pending.delete(id);
      request.reject(new Refusal({ code: "lost", message: "the connection to the server broke; try again" }));
    }
    this.#delayMs = Math.min(2 * this.#delayMs + FIRST_DELAY_MS, this.whyFull ? LONGEST_DELAY_WHEN_FULL_MS : LONGEST_DELAY_MS);
    // The random part keeps a server's pages from all coming back at once.
    this.#reconnectTimer = setTimeout(() => this.#connect(), this.#delayMs * (0.5 + Math.random() / 2));
    this.emit("lost");
  }

  #receive(event) {
    this.#waitingSince = null;
    const request = this.#pending.get(event.re);
    if (request && event.code === "rate_limited") return this.#resendLater(request);
    if (!this.open && ["rate_limited", "busy"].includes(event.code)) this.whyFull = event.message;
    if (request) {
      this.#pending.delete(event.re);
      if (event.type === "error") return request.reject(new Refusal(event));
      request.resolve(event);
    }
    if (event.type === "welcome") {
      this.open = true;
      this.#delayMs = 0;
      for (const waiting of this.#pending.values()) this.#send(waiting);
    }
    this.emit(event.type === "error" && !this.open ? "refused" : event.type, event);
  }

  /** The server has done nothing about a request that passed its limit, so any such request is safe to send again. */
  #resendLater(request) {
    request.sent = false;
    setTimeout(() => {
      if (this.open && !request.sent) this.#send(request);
    }, RATE_LIMITED_DELAY_MS * (1 + Math.random()));
  }
}
