// Works out where a view's places lie on the screen. All lengths are in cells.

const HEX_ROW = Math.sqrt(3) / 2; // from the middle of one row of hexagons to the next
const HEX_MARGIN = 0.95; // for the goals and the labels
const LABEL_MARGIN = 0.25;

export class Geometry {
  #view;
  #rowHeight;
  #margin;

  constructor(view, flipped) {
    const isHex = view.grid === "hex";
    const hasLabelsOutside = view.grid === "points" && !view.columns.length;
    this.#view = view;
    this.#rowHeight = isHex ? HEX_ROW : 1;
    this.#margin = isHex ? HEX_MARGIN : hasLabelsOutside ? LABEL_MARGIN : 0;
    this.flipped = flipped;
    this.width = view.width + 2 * this.#margin;
    this.height = (view.height - 1) * this.#rowHeight + 1 + 2 * this.#margin;
  }

  /** Gives a place's x and y as the reader sees them. */
  seen({ x, y }) {
    return this.flipped ? { x: this.#view.width - 1 - x, y: this.#view.height - 1 - y } : { x, y };
  }

  /** Gives the middle of what is seen at x and y. */
  middle({ x, y }) {
    return [this.#margin + x + 0.5, this.#margin + y * this.#rowHeight + 0.5];
  }

  /** Gives the CSS that puts an element's corner at a point. */
  offsets([x, y]) {
    return { left: `${(100 * x) / this.width}%`, top: `${(100 * y) / this.height}%` };
  }

  /** Gives labels in the order in which they are seen. */
  inOrder(labels) {
    return this.flipped ? [...labels].reverse() : labels;
  }
}

/** Says whether the edges are walls between cells that are played on, as in Quoridor, and not the sides of boxes. */
export function hasWalls({ places, moves }) {
  const edges = places.filter(({ edge }) => edge);
  if (!edges.length) return false;
  const drawn = edges.filter(({ drawn }) => drawn);
  const isBoxedIn = ({ x, y }) => drawn.filter((edge) => Math.abs(edge.x - x) + Math.abs(edge.y - y) === 0.5).length === 4;
  const touched = new Set(Object.values(moves).flatMap((move) => move.places));
  return places.some((place) => !place.edge && (touched.has(place.name) || (place.piece?.seat != null && !isBoxedIn(place))));
}
