// What is known about one match: kept true by the server's events, with the board at any ply on demand.

import { link } from "../net/session.js";

const RECHECK_MS = 2000;
const MOST_ASKED = 4; // so that a held key skips the boards that the server has no time for

export class Line {
  state = null;
  record = null;
  imported = false;
  infos = []; // by ply, where they may be shown
  #views = new Map();
  #asked = 0;
  #heardAt = 0;
  #wasLive = false;
  #id;
  #changed;

  /** `changed` is called after each piece of news, and `failed` if there is no such match. */
  constructor(id, signal, changed, failed) {
    this.#id = id;
    this.#changed = () => signal.aborted || changed();
    const on = (type, take) => link.on(type, (event) => {
      if (event.match !== id || (type !== "state" && !this.state)) return;
      take(event);
      this.#changed();
    }, signal);
    on("state", (event) => this.#takeState(event));
    on("moved", (event) => this.#takeMove(event));
    on("ended", (event) => this.#takeEnd(event));
    on("draw_offered", ({ seat }) => this.state.draw_offers.push(seat));

    const watch = () => link.ask("watch", { match: id }).catch(failed);
    link.whileOpen(watch, signal);
    // A sleeping device's timer stops, and a clock that waits for its seat starts with no event.
    document.addEventListener("visibilitychange", () => !document.hidden && this.running && watch(), { signal });
    const timer = setInterval(() => link.open && this.running && this.state.time && !this.state.ticking && watch(), RECHECK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      link.ask("unwatch", { match: id });
    });
  }

  get running() {
    return this.state !== null && this.state.reason === null;
  }

  /** An imported name is only text: whoever has it here is someone else. Until the record comes, that is not known. */
  get namesArePlayers() {
    return this.#wasLive || (this.record !== null && !this.imported);
  }

  /** The reader's own, if any. */
  get seat() {
    return this.namesArePlayers ? this.state.seat : null;
  }

  #takeState(state) {
    this.#wasLive ||= state.reason === null;
    const news = !this.state || state.reason !== this.state.reason || state.ply !== this.state.ply;
    this.state = { ...state, moves: [...state.moves] };
    this.#heardAt = performance.now();
    if (!this.#views.has(state.ply)) this.#views.set(state.ply, state.view);
    if (news) this.#fetchRecord();
  }

  #takeMove({ move, ply, turn, clocks_ms, ticking, view, written, info }) {
    const state = this.state;
    state.draw_offers = state.draw_offers.filter((seat) => seat === state.turn);
    state.moves.push(move);
    state.written.push(written);
    state.movers.push(state.turn);
    Object.assign(state, { ply, turn, clocks_ms, ticking, view });
    this.#heardAt = performance.now();
    this.#views.set(ply, view);
    this.infos[ply - 1] = info;
  }

  #takeEnd({ scores, reason, detail, at_fault }) {
    const clocks_ms = this.clocksAt(this.state.ply);
    Object.assign(this.state, { scores, reason, detail, at_fault, clocks_ms, turn: null, ticking: false, draw_offers: [] });
    this.#fetchRecord();
  }

  async #fetchRecord() {
    ({ record: this.record, imported: this.imported } = await link.ask("record", { match: this.#id }));
    this.record.plies.forEach(({ info }, ply) => (this.infos[ply] = info ?? this.infos[ply]));
    this.#changed();
  }

  /** Undefined until the server has answered; `changed` is then called. */
  viewAt(ply) {
    for (const each of [ply, ply + 1, ply - 1]) {
      if (each < 0 || each > this.state.ply || this.#views.has(each) || this.#asked >= MOST_ASKED) continue;
      if (each !== ply && this.running) continue;
      this.#views.set(each, undefined);
      const { game, start, moves } = this.state;
      this.#asked++;
      link.ask("position", { game, start, moves: moves.slice(0, each) }).finally(() => this.#asked--).then(({ view }) => {
        this.#views.set(each, view);
        this.#changed();
      }, () => this.#views.delete(each));
    }
    return this.#views.get(ply);
  }

  /** While it runs, the clocks now. Afterwards, budgets as they stood at `ply`. */
  clocksAt(ply) {
    const { time, clocks_ms, ticking, turn, movers, reason, at_fault } = this.state;
    if (this.imported) return this.#importedClocks(ply);
    if (!time || !this.namesArePlayers) return null;
    if (this.running) {
      const gone = ticking ? performance.now() - this.#heardAt : 0;
      return clocks_ms.map((ms, seat) => Math.max(0, seat === turn ? ms - gone : ms));
    }
    if (time.move_ms) return null;
    if (ply === this.state.ply) return clocks_ms.map((ms, seat) => (reason === "time" && seat === at_fault ? 0 : ms));
    const clocks = clocks_ms.map(() => time.base_ms);
    this.record?.plies.slice(0, ply).forEach(({ clock_ms }, index) => (clocks[movers[index]] = clock_ms ?? clocks[movers[index]]));
    return clocks;
  }

  /** Only what the file gives, which may be clocks with no time control, or the other way round. */
  #importedClocks(ply) {
    const { time, players, movers } = this.state;
    const clocks = players.map((_, seat) => {
      const readings = this.record.plies.map(({ clock_ms }, index) => (movers[index] === seat ? clock_ms : null));
      const first = readings.find((ms) => ms !== null);
      return first === undefined ? null : (readings.slice(0, ply).findLast((ms) => ms !== null) ?? time?.base_ms ?? first);
    });
    return clocks.includes(null) ? null : clocks;
  }
}
