// Shows one match, to play it, watch it or replay it. Every piece of news and every step ends in `#draw`.

import { Board } from "../board/board.js";
import { finishedActions, runningActions } from "../match/actions.js";
import { downloadsAndTags, recordOnly } from "../match/details.js";
import { MatchModel } from "../match/model.js";
import { moveInput } from "../match/move_input.js";
import { emptyMoveList, showMoves } from "../match/move_list.js";
import { Playing } from "../match/playing.js";
import { lastPlaces, recentPlies, seatDue } from "../match/rolls.js";
import { Seats } from "../match/seats.js";
import { Sounds } from "../match/sounds.js";
import { finishedStatus, lastMove, runningStatus, showStatus, variationStatus } from "../match/status.js";
import { Stepper } from "../match/stepper.js";
import { addressSetter, addressWith, readCount, readLine } from "../match/url_state.js";
import { gameTitle, server, session } from "../net/session.js";
import { button, closeDialogs, fill, h, update } from "../ui/dom.js";
import { storedTimeControl, withQuery } from "../ui/format.js";
import { loadModule } from "../ui/notices.js";
import { setTitle, showNotFound } from "../ui/router.js";

const TICK_MS = 50;

export const matchPage = (context) => new MatchPage(context);

class MatchPage {
  #match;
  #variation = null; // shown in place of the match's own moves
  #cursor; // the ply that is shown, or null to follow the last move
  #view = null; // the board that is shown, which stays up until the next has been fetched
  #playing;
  #drawn = null; // { position, running } of the match when it was last drawn
  #exploring;
  #analysis = "unwanted"; // "loading" once the match is over, and then "loaded"
  #tools = null; // the module analysis/tools.js, once it is loaded
  #explorer = null;
  #review = null;
  #prints; // the panel of a ladder's match, which is null until it has loaded
  #context;
  #setAddress;

  #board = new Board((move) => this.#onMove(move));
  #seats = new Seats();
  #sounds = new Sounds();
  #moveList = emptyMoveList();
  #charts = h("div.charts");
  #input = moveInput({
    getView: () => this.#playableView(),
    keep: (text) => {
      if (this.#playing.isWaiting) this.#playing.premove.type(text);
      return this.#playing.isWaiting;
    },
    onMove: (move) => this.#onMove(move),
  });
  #heading = h("header");
  #status = h("div.status", { tabindex: -1 });
  #announcement = h("p.visually-hidden", { role: "status" });
  #recent = h("p.recent", { role: "status" }); // rolls and bots' moves come too quickly to be followed on the board
  #actions = h("div.actions");
  #details = h("section.card.details");
  #stepper;
  #panels;
  #element;

  constructor(context) {
    const { root, id, query, signal } = context;
    const draw = () => this.#draw();
    this.#context = context;
    this.#cursor = readCount(query, "ply");
    this.#exploring = query.has("explore");
    this.#setAddress = addressSetter(signal);
    const onNews = () => {
      this.#playing.follow();
      draw();
    };
    this.#match = new MatchModel(id, { onChange: onNews, onRefusal: (error) => showNotFound(root, error), signal });
    this.#stepper = new Stepper({ onPly: (ply) => this.#showPly(ply), onTurn: draw, extra: this.#sounds.button, signal });
    this.#playing = new Playing(this.#match, this.#board.element, { isShown: () => this.#isAtEnd, onChange: draw, signal });
    const card = h("section.card", this.#heading, this.#status, this.#actions, this.#moveList, this.#stepper.element, this.#input);
    this.#panels = h("div.panels", card, this.#charts, this.#details);
    const boardColumn = h("div.board-column", this.#seats.above, this.#board.element, this.#seats.below, this.#recent);
    this.#element = h("div.match", boardColumn, h("div.side", this.#panels), this.#announcement);

    session.on("change", draw, signal);
    const ticker = setInterval(() => {
      if (!this.#match.running) return;
      this.#seats.showClocks(this.#match, this.#ply);
      this.#sounds.followClock(this.#match);
    }, TICK_MS);
    signal.addEventListener("abort", () => clearInterval(ticker));
  }

  get #shown() {
    return this.#variation ?? this.#match;
  }

  get #ply() {
    return Math.min(this.#cursor ?? Infinity, this.#shown.state.ply);
  }

  get #isAtEnd() {
    return this.#variation === null && this.#ply === this.#match.state.ply;
  }

  get #hasRolls() {
    return this.#match.state.rolls.size > 0;
  }

  #address(ply) {
    return addressWith({ ply, explore: this.#exploring ? 1 : null, from: this.#variation?.fork, line: this.#variation?.ownMoves });
  }

  #playableView() {
    if (!this.#match.running) return this.#shown.viewAt(this.#ply);
    return this.#playing.isMyTurn ? this.#match.state.view : null;
  }

  #onMove(move) {
    return this.#match.running ? this.#playing.send(move) : this.#tryLine(this.#ply, [move], 1);
  }

  /** To step back as far as a variation's fork is to return to the match. */
  #showPly(ply) {
    if (this.#variation && ply <= this.#variation.fork) this.#variation = null;
    this.#cursor = ply < this.#shown.state.ply ? ply : null;
    this.#draw();
  }

  #goToMatchPly(ply) {
    this.#variation = null;
    this.#draw(); // so that the stepper knows how long the match is
    this.#stepper.goTo(ply);
  }

  /** Lays out `moves` from `ply` of what is shown, and plays `count` of them. Those that the match had are no variation. */
  #tryLine(ply, moves, count) {
    const { state } = this.#match;
    if (this.#variation && ply > this.#variation.fork) {
      this.#variation = this.#variation.continued(ply, moves);
    } else {
      const firstNew = moves.findIndex((move, index) => move !== state.moves[ply + index]);
      this.#variation = firstNew < 0 ? null : new this.#tools.Variation(state, ply + firstNew, moves.slice(firstNew), () => this.#draw());
    }
    this.#cursor = ply + count;
    this.#draw();
  }

  async #loadAnalysis() {
    const { query, signal } = this.#context;
    this.#analysis = "loading";
    this.#tools = await loadModule(import("../analysis/tools.js"));
    if (!this.#tools || signal.aborted) return;
    this.#analysis = "loaded";
    const { ExplorerPanel, ReviewPanel } = this.#tools;
    const { state } = this.#match;
    const onLine = (moves, count) => this.#tryLine(this.#ply, moves, count);
    this.#explorer = new ExplorerPanel({ onLine, onStepBack: () => this.#stepper.step(-1), signal });
    const onBetterLine = (ply, moves, count) => {
      this.#variation = null;
      this.#tryLine(ply, moves, count);
      this.#board.element.scrollIntoView({ block: "nearest" }); // on a phone it is far above
    };
    if (state.ply > 0) {
      const onPly = (ply) => this.#goToMatchPly(ply);
      this.#review = new ReviewPanel(state, { onChange: () => this.#draw(), onPly, onBetterLine, signal });
      this.#charts.before(this.#review.element);
    }
    const fork = Math.min(readCount(query, "from") ?? 0, state.ply);
    const moves = readLine(query);
    if (moves.length) this.#tryLine(fork, moves, this.#cursor === null ? moves.length : this.#cursor - fork);
    else this.#draw();
  }

  async #loadPrints() {
    this.#prints = null;
    const course = await loadModule(import("../course/prints.js"));
    this.#prints = (await course?.printsPanel(this.#match, (ply) => this.#goToMatchPly(ply))) ?? null;
    if (this.#prints) this.#panels.firstChild.after(this.#prints.element);
    this.#draw();
  }

  #draw() {
    const { root, signal } = this.#context;
    const { state, record, running, finishedRecord } = this.#match;
    if (!state || signal.aborted) return;
    setTitle(`${gameTitle(state.game)}: ${state.players.join(" v ")}`);
    if (!state.view) return update(root, [state.notice, Boolean(record)], () => recordOnly(this.#match));
    if (!running && this.#analysis === "unwanted") this.#loadAnalysis();
    if (finishedRecord?.ladder && this.#prints === undefined && (session.isOrganiser || !session.isGuest)) this.#loadPrints();
    if (!this.#element.parentNode) fill(root, this.#element);
    if (this.#variation?.ownMoves.length === 0) return this.#showPly(this.#variation.fork); // its first move was refused
    this.#reactToNews();
    this.#drawPosition();
    this.#drawHeading();
    this.#drawStatus();
    if (this.#hasRolls) this.#drawRecentPlies();
    this.#drawActions();
    if (this.#analysis === "loaded") this.#drawAnalysis();
    this.#prints?.show(Math.min(this.#ply, this.#variation?.fork ?? Infinity));
    update(this.#details, Boolean(finishedRecord), () => finishedRecord && downloadsAndTags(finishedRecord));
    // A variation that the address names is not laid out until the analysis has loaded.
    if (this.#analysis !== "loading") this.#setAddress(this.#address(this.#ply < this.#shown.state.ply ? this.#ply : null));
  }

  #reactToNews() {
    const { position, running } = this.#match;
    const justMoved = this.#drawn !== null && position !== this.#drawn.position;
    const justEnded = this.#drawn?.running && !running;
    this.#drawn = { position, running };
    this.#sounds.follow(this.#match);
    // A player who is looking back must not miss their turn while their clock runs.
    if (justMoved && this.#playing.isMyTurn) this.#cursor = null;
    // A choice of move, or a question about resigning, must not outlive what it was about.
    if (justEnded || (justMoved && document.querySelector(".choices"))) closeDialogs();
    const focusWillVanish = justEnded && [this.#input, this.#actions].some((part) => part.contains(document.activeElement));
    if (focusWillVanish) this.#status.focus({ preventScroll: true });
  }

  #drawPosition() {
    const { state, running, mySeat, finishedRecord } = this.#match;
    const shown = this.#shown;
    const ply = this.#ply;
    const fork = this.#variation?.fork ?? Infinity;
    const fetched = shown.viewAt(ply);
    const view = fetched ?? this.#view ?? state.view;
    this.#view = view;
    const isPlaying = running && state.seat !== null;
    const isTryingMoves = this.#analysis === "loaded" && (this.#exploring || this.#variation !== null);
    const flipped = Boolean(view.flips) && (mySeat === 1 ? !this.#stepper.turned : this.#stepper.turned);
    const use = isTryingMoves
      ? { playable: Boolean(fetched), takesArrows: "after-tab" }
      : { playable: this.#playing.isMyTurn && ply === state.ply, takesArrows: isPlaying ? "always" : "never" };
    this.#board.show(view, { flipped, last: lastPlaces(shown, ply, fetched), ...use });
    this.#playing.mark(this.#isAtEnd);
    this.#seats.show(this.#match, { shown, ply, view, nearSeat: view.flips ? Number(flipped) : (mySeat ?? 0) });
    const comments = finishedRecord?.plies.map(({ comment }) => comment);
    showMoves(this.#moveList, shown.state, ply, { onPly: (to) => this.#stepper.goTo(to), marks: this.#review?.marks, comments, fork });
    this.#stepper.show(shown, ply, view);
    this.#tools?.showRecordCharts(this.#charts, this.#match, Math.min(ply, fork), (to) => this.#goToMatchPly(to));
    this.#input.hidden = !isPlaying && !isTryingMoves;
    this.#element.style.setProperty("--seats", Math.max(2, state.players.length));
    this.#element.dataset.ply = fetched ? ply : "";
  }

  #drawHeading() {
    const { state, record, imported } = this.#match;
    const ladder = record?.ladder;
    update(this.#heading, [ladder, state.notice, imported], () => [
      h("h1", gameTitle(state.game)),
      h("p.dim", storedTimeControl(state, imported), ladder && [" · ", h("a", { href: withQuery("/archive", { ladder }) }, ladder)]),
      state.notice && h("p.warning", state.notice),
    ]);
  }

  #drawStatus() {
    const { state, running } = this.#match;
    const ply = this.#ply;
    const inVariation = this.#variation !== null && ply > this.#variation.fork;
    let status;
    if (inVariation) status = variationStatus(this.#variation.state, ply, this.#view);
    else if (!running) status = finishedStatus(this.#match, ply);
    else status = this.#playing.isSending ? ["Sending your move…", this.#playing.words] : runningStatus(state, ply, this.#playing.words);
    showStatus(this.#status, status);
    const whoseTurn = seatDue(state, state.ply) === state.seat ? "mine" : "theirs";
    this.#status.dataset.state = running ? whoseTurn : "over";
    // A screen reader is told of each move, and of the status too unless the reader is stepping through earlier moves.
    const played = ply > 0 && !inVariation && !this.#hasRolls ? `${lastMove(state, ply, this.#view)}. ` : "";
    const words = played + (inVariation || ply === state.ply ? status.join(". ") : "");
    update(this.#announcement, words, () => words);
  }

  #drawRecentPlies() {
    const words = recentPlies(this.#shown.state, this.#ply, this.#view.seats, this.#isAtEnd ? this.#match.mySeat : null);
    update(this.#recent, [this.#ply, words], () => words);
    this.#element.classList.add("has-rolls");
  }

  #currentActions() {
    if (this.#match.running) return runningActions(this.#match, this.#playing);
    return finishedActions({
      match: this.#match,
      variation: this.#variation,
      ply: this.#ply,
      address: this.#address(this.#ply),
      exploring: this.#exploring,
      leaveVariation: () => this.#goToMatchPly(this.#variation.fork),
      toggleExplorer: () => {
        this.#exploring = !this.#exploring;
        this.#draw();
      },
    });
  }

  /** Each button looks its action up when it is pressed, so that it need not be rebuilt after every move. */
  #drawActions() {
    const actions = this.#currentActions();
    const actionButton = ({ label, run, ...attributes }, index) => button(label, () => this.#currentActions()[index].run(), attributes);
    update(this.#actions, actions, () => actions.map(actionButton));
  }

  /** In a variation, the review stays at the move that the variation replaces. */
  #drawAnalysis() {
    const replacedPly = this.#variation ? this.#variation.fork + 1 : Infinity;
    this.#review?.show(Math.min(this.#ply, replacedPly, this.#match.state.ply));
    if (!this.#exploring) return this.#explorer.remove();
    this.#explorer.show(this.#shown.state, this.#ply, this.#view.seats);
    if (!this.#explorer.element.parentNode) this.#panels.before(this.#explorer.element);
  }
}
