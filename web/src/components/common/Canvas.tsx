/** A canvas that fills its box at device resolution, and is redrawn whenever it is rendered. */

import type { ComponentProps } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FONT_SIZE, type Surface } from "../../canvas/axes";
import { canvasScale } from "../../state/layout";
import { theme } from "../../state/theme";

type Size = { width: number; height: number };

type Props = Omit<ComponentProps<"canvas">, "ref" | "class"> & {
  /** The accessible name. Without one it is hidden from screen readers. */
  label?: string;
  /** Must give the canvas's box its size. */
  class?: string;
  /** The size of a box that never changes, which saves measuring it. */
  fixedSize?: Size;
  draw(surface: Surface): void;
};

export function Canvas({ draw, label, fixedSize: fixed, class: boxClass = "", ...rest }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  // Measured only on resize: reading it on every frame would force a layout each time.
  const size = useRef<Size | undefined>(undefined);
  const redraw = useRef(() => {});
  const currentTheme = theme.value;
  const scale = canvasScale.value;

  redraw.current = () => {
    const element = canvas.current;
    const ctx = element?.getContext("2d");
    if (!element || !ctx) return;
    size.current = fixed ?? size.current ?? measureContainer(element);
    const { width, height } = size.current;
    if (!width || !height) return;
    const ratio = devicePixelRatio;
    const pixelSize = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
    if (element.width !== pixelSize.width || element.height !== pixelSize.height) {
      Object.assign(element, pixelSize);
      // Exactly one canvas pixel to a device pixel: any stretch would blur every edge.
      element.style.width = `${pixelSize.width / ratio}px`;
      element.style.height = `${pixelSize.height / ratio}px`;
    }
    // `draw` works in units of `scale` CSS pixels, which enlarges its text, lines and markers alike.
    const surface = { ctx, width: width / scale, height: height / scale, ratio: ratio * scale };
    ctx.setTransform(surface.ratio, 0, 0, surface.ratio, 0, 0);
    ctx.clearRect(0, 0, width + 1, height + 1);
    draw({ ...surface, theme: currentTheme, minFontSize: scale > 1 ? FONT_SIZE : undefined });
  };

  useLayoutEffect(() => redraw.current());
  useLayoutEffect(() => {
    if (fixed) return;
    const element = canvas.current as HTMLCanvasElement;
    const observer = new ResizeObserver(() => {
      const { width, height } = measureContainer(element);
      if (width === size.current?.width && height === size.current.height) return;
      size.current = { width, height };
      redraw.current();
    });
    observer.observe(element.parentElement as Element);
    return () => observer.disconnect();
  }, []);

  const ariaProps = label ? { role: "img" as const, "aria-label": label } : { "aria-hidden": true };
  return (
    <div
      class={`canvas ${boxClass}`}
      style={fixed && { width: `${fixed.width}px`, height: `${fixed.height}px` }}
    >
      <canvas ref={canvas} {...ariaProps} {...rest} />
    </div>
  );
}

function measureContainer(canvas: HTMLCanvasElement): Size {
  const { clientWidth, clientHeight } = canvas.parentElement as Element;
  return { width: clientWidth, height: clientHeight };
}

/** The position of a pointer event, in the units that the canvas draws in. */
export function getPointerPosition(event: MouseEvent): [number, number] {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  const scale = canvasScale.peek();
  return [(event.clientX - left) / scale, (event.clientY - top) / scale];
}
