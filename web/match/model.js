// Holds what is known about one match, keeps it true by the server's events, and fetches the view at any ply.

import { server } from "../net/session.js";
import { viewWithOutcomes } from "./rolls.js";

const RECHECK_MS = 2000;
export const MOST_FETCHES = 4; // views asked for at once, so that a held key skips those that the server has no time for

export class MatchModel {
  state = null; // the wire's `state` event, brought up to date, with `rolls` as a set and `rolling` null if no roll is due
  record = null;
  imported = false;
  infos = []; // the bots' reports by ply, where they may be shown
  rewinds = 0; // how often the match has gone back while this page has followed it
  #views = new Map(); // by ply; undefined while one is being fetched
  #fetches = 0;
  #clocksReadAt = 0;
  #seenRunning = false;
  #onChange;

  /** `onChange` is called after each piece of news, and `onRefusal` if there is no such match. */
  constructor(id, { onChange, onRefusal, signal }) {
    this.#onChange = onChange;
    const on = (type, apply) => server.on(type, (event) => {
      if (event.match !== id || (type !== "state" && !this.state)) return;
      apply(event);
      onChange();
    }, signal);
    on("state", (event) => this.#applyState(event));
    on("moved", (event) => this.#applyMove(event));
    on("ended", (event) => this.#applyEnd(event));
    on("draw_offered", ({ seat }) => this.state.draw_offers.push(seat));
    on("takeback_offered", ({ offer }) => (this.state.takeback_offer = offer));
    on("takeback_declined", () => (this.state.takeback_offer = null));

    const watch = () => server.ask("watch", { match: id }).catch(onRefusal);
    server.whileOpen(watch, signal);
    // A sleeping device's timer stops, so its clocks must be read again.
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && this.running) watch();
    }, { signal });
    // A clock that waits for its seat starts with no event.
    const timer = setInterval(() => {
      if (server.open && this.running && this.state.time && !this.state.ticking) watch();
    }, RECHECK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      server.ask("unwatch", { match: id });
    });
  }

  get running() {
    return this.state !== null && this.state.reason === null;
  }

  /** Tells the match's latest position from every other, which its ply alone does not do after a takeback. */
  get position() {
    return `${this.rewinds} ${this.state.ply}`;
  }

  get finishedRecord() {
    return this.record?.reason ? this.record : null;
  }

  /** An imported name is only text: whoever has it here is someone else. Until the record comes, that is not known. */
  get namesArePlayers() {
    return this.#seenRunning || (this.record !== null && !this.imported);
  }

  /** Gives the seat of this browser's player, or null. */
  get mySeat() {
    return this.namesArePlayers ? this.state.seat : null;
  }

  #applyState(state) {
    this.#seenRunning ||= state.reason === null;
    const hasLostMoves = this.state?.moves.some((move, ply) => move !== state.moves[ply]);
    if (hasLostMoves || (this.state && this.state.takebacks !== state.takebacks)) this.#rewind();
    const isNews = !this.state || state.reason !== this.state.reason || state.ply !== this.state.ply;
    this.state = { ...state, moves: [...state.moves], rolls: new Set(state.rolls), rolling: state.rolling ?? null };
    this.#clocksReadAt = performance.now();
    if (!this.#views.has(state.ply)) this.#views.set(state.ply, state.view);
    if (isNews && !this.running) this.#dropViewsBeforeRolls();
    if (isNews) this.#fetchRecord();
  }

  #rewind() {
    this.rewinds++;
    this.#views = new Map(); // a new one, so that a view which is still being fetched does not land in it
    this.infos = [];
  }

  #applyMove({ move, chance, ply, turn, rolling = null, clocks_ms, moves_to_go, ticking, view, written, info }) {
    const { state } = this;
    if (chance) state.rolls.add(ply - 1);
    else state.draw_offers = state.draw_offers.filter((seat) => seat === state.turn);
    state.moves.push(move);
    state.written.push(written);
    state.movers.push(state.turn ?? state.rolling);
    Object.assign(state, { ply, turn, rolling, clocks_ms, moves_to_go, ticking, view, takeback_offer: null });
    this.#clocksReadAt = performance.now();
    this.#views.set(ply, view);
    this.infos[ply - 1] = info;
  }

  #applyEnd({ scores, reason, detail, at_fault }) {
    const clocks_ms = this.clocksAt(this.state.ply);
    Object.assign(this.state, { scores, reason, detail, at_fault, clocks_ms, turn: null, rolling: null, ticking: false, draw_offers: [] });
    this.#dropViewsBeforeRolls();
    this.#fetchRecord();
  }

  /** A finished match can be played on from any ply, and only a view that is fetched has the outcomes of a roll. */
  #dropViewsBeforeRolls() {
    const { rolls, ply, reason, view } = this.state;
    for (const index of rolls) this.#views.delete(index);
    if (reason !== "rules" && view && !Object.keys(view.moves).length) this.#views.delete(ply);
  }

  async #fetchRecord() {
    const { record, imported } = await server.ask("record", { match: this.state.match });
    Object.assign(this, { record, imported });
    for (const [ply, { info }] of record.plies.entries()) this.infos[ply] = info ?? this.infos[ply];
    this.#onChange();
  }

  /** Gives the view after `ply` moves, or undefined until it has been fetched. A replay fetches its neighbours too. */
  viewAt(ply) {
    for (const wanted of this.running ? [ply] : [ply, ply + 1, ply - 1]) {
      if (wanted >= 0 && wanted <= this.state.ply) this.#fetchView(wanted);
    }
    return this.#views.get(ply);
  }

  async #fetchView(ply) {
    if (this.#views.has(ply) || this.#fetches >= MOST_FETCHES) return;
    const { game, start, moves } = this.state;
    const views = this.#views;
    views.set(ply, undefined);
    this.#fetches++;
    const position = await server.ask("position", { game, start, moves: moves.slice(0, ply) }).catch(() => null);
    this.#fetches--;
    if (!position) return views.delete(ply);
    views.set(ply, viewWithOutcomes(position));
    this.#onChange();
  }

  /** Gives each seat's milliseconds, or null: as they are now while the match runs, and afterwards as they stood at `ply`. */
  clocksAt(ply) {
    const { time, times, clocks_ms, ticking, turn, reason, at_fault } = this.state;
    if (this.imported) return this.#importedClocksAt(ply);
    if (!time || !this.namesArePlayers) return null;
    if (this.running) {
      const elapsed = ticking ? performance.now() - this.#clocksReadAt : 0;
      return clocks_ms.map((ms, seat) => Math.max(0, seat === turn ? ms - elapsed : ms));
    }
    if ((times ?? [time]).every(({ move_ms }) => move_ms)) return null;
    if (ply === this.state.ply) return clocks_ms.map((ms, seat) => (reason === "time" && seat === at_fault ? 0 : ms));
    return clocks_ms.map((_, seat) => this.#clockReadings(seat, ply).at(-1) ?? this.#baseMs(seat) ?? clocks_ms[seat]);
  }

  /** Gives only what the file gave, which may be clocks with no time control, or the other way round. */
  #importedClocksAt(ply) {
    const { players } = this.state;
    const firsts = players.map((_, seat) => this.#clockReadings(seat, Infinity)[0]);
    if (firsts.includes(undefined)) return null;
    return firsts.map((first, seat) => this.#clockReadings(seat, ply).at(-1) ?? this.#baseMs(seat) ?? first);
  }

  #baseMs(seat) {
    return (this.state.times?.[seat] ?? this.state.time)?.base_ms;
  }

  /** Lists what the record says that a seat's clock read after each of its moves before `ply`. */
  #clockReadings(seat, ply) {
    const own = this.record?.plies.slice(0, ply).filter((_, index) => this.state.movers[index] === seat) ?? [];
    return own.map(({ clock_ms }) => clock_ms).filter((ms) => ms !== null);
  }
}
