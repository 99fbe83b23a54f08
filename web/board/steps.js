// Follows a move that is chosen a place at a time.

export class Steps {
  moves = []; // those that may be played, as { move, text, places, piece }
  path = []; // the places chosen so far

  /** Gives the moves that begin with a path. */
  along(path = this.path) {
    return this.moves.filter(({ places }) => places.length && path.every((name, index) => places[index] === name));
  }

  /** Gives the moves that the path already makes up. */
  get complete() {
    return this.along().filter(({ places }) => places.length === this.path.length);
  }

  /** Gives, for each place that may be chosen next, the moves that go through it. */
  get next() {
    const next = new Map();
    for (const move of this.along()) {
      const name = move.places[this.path.length];
      if (name !== undefined) next.set(name, [...(next.get(name) ?? []), move]);
    }
    return next;
  }

  /**
   * Adds a place to the path, or else begins a new path with it. Gives the moves that this finishes, if any.
   * To choose the last place again takes that step back, unless a move can end there.
   */
  choose(name) {
    if (this.next.has(name)) {
      this.path = [...this.path, name];
    } else if (this.path.at(-1) === name) {
      if (this.complete.length) return this.finish();
      this.path = this.path.slice(0, -1);
      return [];
    } else {
      this.path = this.along([name]).length ? [name] : [];
    }
    return this.next.size ? [] : this.finish();
  }

  /** Ends the path where it is, and gives the moves that it makes up. */
  finish() {
    const { complete } = this;
    this.path = [];
    return complete;
  }
}
