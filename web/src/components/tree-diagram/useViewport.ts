/** Panning and zooming by drag, wheel and pinch, through d3-zoom. */

import { useSignal } from "@preact/signals";
import { select } from "d3-selection";
import { zoom as createZoom, type D3ZoomEvent, zoomIdentity } from "d3-zoom";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { canvasScale } from "../../state/layout";
import type { TreeLayout } from "./layout";
import { createViewport, getFitScale, type Size, type Transform, zoomAbout } from "./viewport";

export const MAX_SCALE = 4;

/** A scale of 0 means "fit": it is raised to whatever shows the whole layout, as that changes. */
export const FIT_TRANSFORM: Transform = { k: 0, x: 0, y: 0 };

export function useViewport(
  element: RefObject<HTMLDivElement | null>,
  layout: TreeLayout,
  size: Size,
  initialTransform: Transform,
) {
  const transform = useSignal(initialTransform);
  const viewport = createViewport(layout, size, transform.value);
  const fitScale = getFitScale(layout, size);
  const isFitted = viewport.k <= fitScale * 1.001;

  // d3-zoom scales both axes alike, so only the change that each of its events makes is applied.
  const previous = useRef(zoomIdentity);
  function applyZoom({ transform: next, sourceEvent }: D3ZoomEvent<HTMLDivElement, unknown>) {
    const ratio = next.k / previous.current.k;
    const shift = (["x", "y"] as const).map(
      (axis) => (next[axis] - ratio * previous.current[axis]) / canvasScale.peek(),
    );
    previous.current = next;
    const current = createViewport(layout, size, transform.peek());
    if (!sourceEvent || (ratio === 1 && isFitted)) return;
    const fixedPoint = shift.map((distance) => distance / (1 - ratio));
    transform.value =
      ratio === 1
        ? { k: current.k, x: current.x + shift[0], y: current.y + shift[1] }
        : zoomAbout(layout, size, current, next.k, fixedPoint);
  }

  const zoom = useMemo(() => createZoom<HTMLDivElement, unknown>(), []);
  zoom
    .scaleExtent([fitScale, MAX_SCALE])
    // With nothing to pan to, one finger scrolls the page.
    .filter((event) => !event.button && !(isFitted && event.touches?.length === 1))
    .on("zoom", applyZoom);
  const getSelection = () => select(element.current as HTMLDivElement);
  useLayoutEffect(() => void getSelection().call(zoom).on("dblclick.zoom", null), []);
  useLayoutEffect(() => {
    if (size.width && viewport.k !== previous.current.k) zoom.scaleTo(getSelection(), viewport.k);
  });

  return { viewport, isFitted, transform };
}

/** The element's size in a canvas's units. It is 0 until first measured. */
export function useElementSize(element: RefObject<HTMLElement | null>): Size {
  const size = useSignal({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current as HTMLElement;
    function measure() {
      const { clientWidth: width, clientHeight: height } = target;
      const { width: oldWidth, height: oldHeight } = size.peek();
      if (width && (width !== oldWidth || height !== oldHeight)) size.value = { width, height };
    }
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(target);
    return () => observer.disconnect();
  }, []);
  const [{ width, height }, scale] = [size.value, canvasScale.value];
  return useMemo(() => ({ width: width / scale, height: height / scale }), [width, height, scale]);
}
