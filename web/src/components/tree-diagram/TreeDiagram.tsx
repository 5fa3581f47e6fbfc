/** A whole tree on a canvas that pans, zooms and collapses. */

import "./tree-diagram.css";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { TreeDiagramData } from "../../generated/rpc";
import { hoveredNodePath } from "../../state/treeNode";
import { formatPlural } from "../../utils/format";
import { Canvas, getPointerPosition } from "../common/Canvas";
import { createNodeColourScale } from "./colours";
import { describeNode, describePosition } from "./describe";
import { MIN_TEXT_SCALE } from "./drawCard";
import { drawTree, getTogglePosition, TOGGLE_RADIUS } from "./drawTree";
import { Legend } from "./Legend";
import { type Card, findVisibleCard } from "./layout";
import { findNode, listPathNodes } from "./paths";
import { useExpansion } from "./useExpansion";
import { FIT_TRANSFORM, MAX_SCALE, useElementSize, useViewport } from "./useViewport";
import { findCardAt, getCardBox, revealCards, type Transform, zoomAbout } from "./viewport";

const ZOOM_STEP = 1.6;
const PAN_STEP_PX = 60;
const HIT_DISTANCE_PX = 10;
const NATURAL_TRANSFORM: Transform = { k: 1, x: 0, y: 0 };

interface Props {
  tree: TreeDiagramData;
  selectedPath: string;
  onSelect(path: string, node: number): void;
  /** Follows `onSelect` for a click, and is also called for Enter. */
  onActivate?(path: string, node: number): void;
  /** For each node and the branch above it, from 0 to 1. Changing it only redraws. */
  opacity?: Float32Array;
  /** For each node, whether to draw a split as a leaf. Changing it only redraws. */
  isPruned?: Uint8Array;
  /** Whether to start with every node in view, not with the levels that are readable. */
  startsExpanded?: boolean;
  /** Further buttons for the toolbar. */
  children?: ComponentChildren;
}

export function TreeDiagram(props: Props) {
  const { tree, onSelect, onActivate, opacity, isPruned, startsExpanded = false } = props;
  const element = useRef<HTMLDivElement>(null);
  const hintId = useId();
  const size = useElementSize(element);
  const selectedNodes = listPathNodes(tree, props.selectedPath);
  const selectedPath = props.selectedPath.slice(0, selectedNodes.length - 1);
  const expansion = useExpansion(tree, size, selectedPath, startsExpanded);
  const { layout } = expansion;
  const initialTransform = startsExpanded ? FIT_TRANSFORM : NATURAL_TRANSFORM;
  const { viewport, isFitted, transform } = useViewport(element, layout, size, initialTransform);
  const getColour = useMemo(() => createNodeColourScale(tree), [tree]);

  const selected = findVisibleCard(layout, selectedNodes);
  const hoveredPath = hoveredNodePath.value;
  const hoveredNodes = hoveredPath === undefined ? undefined : listPathNodes(tree, hoveredPath);
  const hovered = hoveredNodes && findVisibleCard(layout, hoveredNodes);
  const isComplete = layout.cards.size === tree.left.length;
  const hasHiddenLevels = !isComplete || layout.rows.length > expansion.fittingDepth + 1;
  const isOverview = isFitted && viewport.k < 1;

  /** Pans to a card and its children, unless the whole tree is to stay in view. */
  function revealCard(card: Card, from: Transform = viewport) {
    if (transform.peek() === FIT_TRANSFORM) return;
    const children = [0, 1].flatMap((side) =>
      card.isExpanded ? (layout.cards.get(tree.left[card.node] + side) ?? []) : [],
    );
    const cards = [card.parent ?? card, ...children, card];
    transform.value = revealCards({ ...viewport, ...from }, size, cards);
  }

  // A new layout moves every card, so the view follows the one that the user last acted on.
  const anchor = useRef<{ path: string; screenX: number } | undefined>(undefined);
  const setAnchor = ({ path, x }: Card) => {
    anchor.current = { path, screenX: viewport.x + viewport.k * x };
  };
  useLayoutEffect(() => {
    if (!size.width) return;
    const { path = selectedPath, screenX = size.width / 2 } = anchor.current ?? {};
    const card = findVisibleCard(layout, listPathNodes(tree, path));
    revealCard(card, { ...viewport, x: screenX - viewport.k * card.x });
    anchor.current = undefined;
  }, [selectedPath, layout.cards.size, layout.width, size]);

  function selectCard(card: Card) {
    if (card !== selected) setAnchor(card);
    onSelect(card.path, card.node);
  }

  function toggleCard(card: Card) {
    if (tree.left[card.node] < 0) return;
    setAnchor(card);
    expansion.setExpanded(card.path, !card.isExpanded);
    if (card !== selected && selectedPath.startsWith(card.path)) onSelect(card.path, card.node);
  }

  /** Zooms about the selected node if it is in view, and otherwise about the centre. */
  function zoomBy(factor: number) {
    const [x, y] = getTogglePosition(viewport, selected);
    const isInView = x >= 0 && x <= size.width && y >= 0 && y <= size.height;
    const centre = isInView ? [x, y] : [size.width / 2, size.height / 2];
    const k = Math.min(viewport.k * factor, MAX_SCALE);
    transform.value = zoomAbout(layout, size, viewport, k, centre);
  }

  /** Shows a card in the middle of the view, at the scale `k`. */
  function zoomToCard(card: Card, k = 1) {
    const { left, top, width, height } = getCardBox({ k, rowScale: k, x: 0, y: 0 }, card);
    transform.value = {
      k,
      x: (size.width - width) / 2 - left,
      y: (size.height - height) / 2 - top,
    };
  }

  const fitTree = () => {
    transform.value = FIT_TRANSFORM;
  };

  function setAllExpanded(isExpanded: boolean) {
    expansion.setAllExpanded(isExpanded);
    transform.value = isExpanded ? FIT_TRANSFORM : NATURAL_TRANSFORM;
  }

  function findTarget(event: MouseEvent) {
    const [x, y] = getPointerPosition(event);
    const card = findCardAt(layout, viewport, [x, y], HIT_DISTANCE_PX);
    if (!card || tree.left[card.node] < 0 || viewport.k < MIN_TEXT_SCALE) return { card };
    const [toggleX, toggleY] = getTogglePosition(viewport, card);
    return { card, isToggle: Math.hypot(x - toggleX, y - toggleY) <= TOGGLE_RADIUS + 5 };
  }

  const clickedPath = useRef<string | undefined>(undefined);
  function onClick(event: MouseEvent) {
    const { card, isToggle } = findTarget(event);
    if (event.detail > 1) {
      // The first click selected the card, and may have moved it.
      if (clickedPath.current === selectedPath)
        zoomToCard(selected, viewport.k < 1 ? 1 : Math.min(2 * viewport.k, MAX_SCALE));
      return;
    }
    clickedPath.current = isToggle ? undefined : card?.path;
    if (!card) return;
    if (isToggle) return toggleCard(card);
    selectCard(card);
    onActivate?.(card.path, card.node);
  }

  function walkTo(path: string) {
    hoveredNodePath.value = undefined;
    const node = findNode(tree, path);
    const card = layout.cards.get(node);
    if (card) selectCard(card);
    else onSelect(path, node);
  }

  function getKeyAction({ key, shiftKey }: KeyboardEvent) {
    const panBy = (dx: number, dy: number) => () => {
      const { k, x, y } = viewport;
      transform.value = { k, x: x - dx * PAN_STEP_PX, y: y - dy * PAN_STEP_PX };
    };
    const left = tree.left[selected.node];
    const largerSide = tree.count[left] >= tree.count[left + 1] ? "L" : "R";
    const actions: Record<string, () => void> = {
      ArrowLeft: shiftKey ? panBy(-1, 0) : () => walkTo(`${selectedPath}L`),
      ArrowRight: shiftKey ? panBy(1, 0) : () => walkTo(`${selectedPath}R`),
      ArrowUp: shiftKey ? panBy(0, -1) : () => walkTo(selectedPath.slice(0, -1)),
      ArrowDown: shiftKey ? panBy(0, 1) : () => walkTo(selectedPath + largerSide),
      Home: () => walkTo(""),
      Enter: () => (onActivate ? onActivate(selectedPath, selected.node) : toggleCard(selected)),
      c: () => toggleCard(selected),
      "+": () => zoomBy(ZOOM_STEP),
      "=": () => zoomBy(ZOOM_STEP),
      "-": () => zoomBy(1 / ZOOM_STEP),
      "0": fitTree,
      "1": () => zoomToCard(selected),
    };
    return actions[key];
  }

  function onKeyDown(event: KeyboardEvent) {
    const action = getKeyAction(event);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }

  const describe = (node: number) => describeNode(tree, node, Boolean(isPruned?.[node]));
  const scene = { tree, layout, viewport, getColour, opacity, isPruned, selected, hovered };
  return (
    <div class="tree-diagram">
      <div class="tree-diagram-toolbar">
        <button type="button" aria-label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)}>
          +
        </button>
        <button type="button" onClick={isOverview ? () => zoomToCard(selected) : fitTree}>
          {isOverview ? "100%" : "Fit"}
        </button>
        {hasHiddenLevels && (
          <button type="button" onClick={() => setAllExpanded(!isComplete)}>
            {isComplete ? "Top levels" : "Whole tree"}
          </button>
        )}
        {props.children}
      </div>
      <div
        ref={element}
        class="tree-diagram-view"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys
        tabIndex={0}
        aria-label="Tree diagram"
        aria-describedby={hintId}
        data-selected={selectedPath}
        data-hovered={hoveredPath}
        data-scale={viewport.k.toPrecision(3)}
        data-node-count={layout.cards.size}
        data-fitted={isFitted}
        onClick={onClick}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => {
          hoveredNodePath.value = event.buttons ? undefined : findTarget(event).card?.path;
        }}
        onPointerLeave={() => {
          hoveredNodePath.value = undefined;
        }}
      >
        <Canvas
          label={`A tree of ${formatPlural(tree.left.length, "node")}`}
          draw={(surface) => drawTree(surface, { ...scene, hasToggles: true })}
        />
      </div>
      <p class="tree-diagram-caption" aria-hidden="true">
        {describe(hoveredNodes?.at(-1) ?? selected.node)}
      </p>
      <p class="visually-hidden" aria-live="polite">
        {describePosition(tree, selected.node, selectedPath.length)} {describe(selected.node)}
      </p>
      <Legend tree={tree} />
      <p id={hintId} class="tree-diagram-hint">
        Left arrow follows yes, right arrow no, and up arrow goes back. C collapses. Plus and minus
        zoom, 0 fits, and Shift with an arrow pans.
      </p>
    </div>
  );
}
