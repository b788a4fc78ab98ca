// Lets a mouse, a finger or the arrow keys pull a running pendulum, or turn a paused one.

import {
  clamp,
  DEGREES,
  data,
  linkCount,
  linkPath,
  pointOf,
  range,
  STATE,
  wrapped,
} from "./data.js";
import { isRigid, massRatio, radiusOf, showsTrack, sumOver } from "./sizes.js";
import { camera } from "./stage.js";
import { announce, fixed } from "./text.js";

const SUPPORT = 0; // stands for the support where a link's number is expected
const SLACK = { mouse: 12, touch: 28 }; // pixels by which a part may be missed
const KEY_DEGREES = 5;
const KEY_TRAVEL = 0.05; // of the track's length

/** @typedef {import("./player.js").Player} Player */

/** @param {HTMLElement} picture @param {Player} player */
export function addHand(picture, player) {
  /** @type {{part: number, pointer: number, offset: Point} | null} */
  let drag = null;
  let selected = linkCount; // the part that the arrow keys move
  const pixelOf = (/** @type {PointerEvent} */ event) =>
    /** @type {Point} */ ([event.offsetX, event.offsetY]);

  picture.addEventListener("pointerdown", (event) => {
    const found = !drag && !event.button && partAt(player, pixelOf(event), event.pointerType);
    if (!found) return;
    const [x, y] = camera.pixel(found.grip);
    drag = {
      part: found.part,
      pointer: event.pointerId,
      offset: [x - event.offsetX, y - event.offsetY],
    };
    picture.setPointerCapture(event.pointerId);
    if (!player.isPaused) pull(player, found.part, found.grip);
  });
  picture.addEventListener("pointermove", (event) => {
    const isOnPart = partAt(player, pixelOf(event), event.pointerType);
    picture.style.cursor = drag ? "grabbing" : isOnPart ? "grab" : "";
    if (drag?.pointer !== event.pointerId) return;
    const target = camera.position([
      event.offsetX + drag.offset[0],
      event.offsetY + drag.offset[1],
    ]);
    if (!player.isPaused) pull(player, drag.part, target);
    else if (drag.part === SUPPORT) player.steer({ "pivot.x": onTrack(player, target[0]) });
    else {
      const [x, y] = pointOf(player.run.measure(), drag.part - 1, "top_");
      turn(player, drag.part, Math.atan2(target[0] - x, y - target[1]) * DEGREES);
    }
  });
  picture.addEventListener("lostpointercapture", (event) => {
    if (drag?.pointer !== event.pointerId) return;
    drag = null;
    if (player.run.values["hand.link"] || player.run.values["hand.support"]) player.letGo();
  });
  // A finger that misses the pendulum scrolls the page.
  picture.addEventListener("touchstart", (event) => drag && event.preventDefault(), {
    passive: false,
  });

  picture.addEventListener("keydown", (event) => {
    const side = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
    const { run } = player;
    if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      selected = clamp(
        selected + (event.key === "ArrowUp" ? -1 : 1),
        showsTrack(run) ? SUPPORT : 1,
        linkCount,
      );
      announce(`The left and right arrows move ${selected ? `link ${selected}` : "the support"}.`);
    } else if (Math.abs(side) !== 1) return;
    else if (selected === SUPPORT) {
      const x = run.values["hand.support"] ? run.at("hand.x") : run.state[STATE["pivot.x"]];
      pull(player, SUPPORT, [
        onTrack(player, x + side * KEY_TRAVEL * run.at("pivot.track_length")),
        0,
      ]);
    } else {
      player.isPaused = true;
      const marks = Math.round((run.state[selected - 1] * DEGREES) / KEY_DEGREES) + side;
      turn(player, selected, wrapped((marks * KEY_DEGREES) / DEGREES) * DEGREES);
    }
    event.preventDefault();
  });
}

/**
 * Pull a part towards a point by the hand's spring, which is scaled to the pendulum's present size.
 */
function pull(
  /** @type {Player} */ player,
  /** @type {number} */ part,
  /** @type {Point} */ [x, y],
) {
  const [{ run }, hand] = [player, { ...data.hands[part] }];
  const links = data.pendulums.find(([, stop]) => part <= stop) ?? [0, 0];
  const length = sumOver(links, (i) => run.at(linkPath(i, "length")));
  hand["grip.mass"] *= massRatio(run, links);
  hand["grip.max_extension"] *= length / sumOver(links, (i) => data.values[linkPath(i, "length")]);
  player.steer({ ...hand, "hand.link": part, "hand.support": !part, "hand.x": x, "hand.y": y });
}

/**
 * Turn a link to a whole number of degrees.
 * @type {(player: Player, link: number, degrees: number) => void}
 */
function turn(player, link, degrees) {
  player.pose(link - 1, Math.round(degrees) * (Math.PI / 180));
  announce(`At ${fixed(Math.round(degrees), 0)}°. Press Play to release it.`);
}

/** @type {(player: Player, x: number) => number} */
const onTrack = ({ run }, x) =>
  clamp(x, -run.at("pivot.track_length") / 2, run.at("pivot.track_length") / 2);

/**
 * Find the part at a pixel, and the point on it that a drag pulls.
 * @param {Player} player @param {Point} pixel @param {string} pointerType
 */
function partAt({ run }, pixel, pointerType) {
  const [row, [x, y]] = [run.measure(), camera.position(pixel)];
  const parts = range(0, linkCount).map((index) => {
    const [top, grip] = [pointOf(row, index, "top_"), pointOf(row, index)];
    const [dx, dy] = [grip[0] - top[0], grip[1] - top[1]];
    // A bar can be held anywhere below its top quarter.
    const along = ((x - top[0]) * dx + (y - top[1]) * dy) / (dx * dx + dy * dy);
    const fraction = isRigid(run, index) ? clamp(along, 0.25, 1) : 1;
    const gap = Math.hypot(x - top[0] - fraction * dx, y - top[1] - fraction * dy);
    return { part: index + 1, grip, gap: gap - radiusOf(run, index) };
  });
  const cart = run.state[STATE["pivot.x"]];
  const gap = Math.hypot(x - cart, y) - (data.proportions.CARRIAGE[0] * data.sizes.length) / 2;
  if (showsTrack(run)) parts.push({ part: SUPPORT, grip: [cart, 0], gap });
  const [nearest] = parts.sort((a, b) => a.gap - b.gap);
  return nearest.gap * camera.scale <= SLACK[pointerType === "touch" ? "touch" : "mouse"]
    ? nearest
    : null;
}
