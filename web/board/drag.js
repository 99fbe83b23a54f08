// Lets a piece follow the pointer.

const DRAG_PX = 5;

/** `down` is the event that grasped it. Once it has moved, `onLift` is called, and then `onDrop` with the element under it. */
export function dragPiece(piece, down, { onLift, onDrop }) {
  const done = new AbortController();
  const home = piece.getBoundingClientRect();
  let isLifted = false;
  const follow = ({ clientX, clientY }) => {
    if (!isLifted && Math.hypot(clientX - down.clientX, clientY - down.clientY) < DRAG_PX) return;
    if (!isLifted) onLift();
    isLifted = true;
    piece.classList.add("lifted");
    piece.style.translate = `${clientX - home.left - home.width / 2}px ${clientY - home.top - home.height / 2}px`;
  };
  const drop = ({ type, clientX, clientY }) => {
    done.abort();
    piece.classList.remove("lifted");
    piece.style.translate = "";
    if (isLifted) onDrop(type === "pointerup" ? document.elementFromPoint(clientX, clientY) : null);
  };
  addEventListener("pointermove", follow, { signal: done.signal });
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, drop, { signal: done.signal });
}
