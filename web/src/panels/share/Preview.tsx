/** The real embedded lab, at a course page's width or a phone's, scaled down to fit. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { SegmentedControl } from "../../components/common/SegmentedControl";

const WIDTHS = [
  { value: "360", label: "Phone" },
  { value: "800", label: "Page" },
  { value: "1120", label: "Wide" },
];

export function Preview(props: { address: string; height: number; sandbox: string }) {
  const { address, height, sandbox } = props;
  const container = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const [width, setWidth] = useState(innerWidth < 600 ? 360 : 800);
  const [availableWidth, setAvailableWidth] = useState(width);
  const scale = Math.min(1, availableWidth / width, Math.max(300, innerHeight - 170) / height);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setAvailableWidth(contentRect.width),
    );
    observer.observe(container.current as Element);
    return () => observer.disconnect();
  }, []);

  // Setting `src` would add a step to the browser's Back button for each option ticked.
  useLayoutEffect(() => frame.current?.contentWindow?.location.replace(address), [address]);

  return (
    <div class="share-section">
      <div class="row space-between">
        <h3>Preview</h3>
        <SegmentedControl
          label="Width of the preview"
          options={WIDTHS}
          value={String(width)}
          onChange={(next) => setWidth(Number(next))}
        />
      </div>
      <div ref={container} class="embed-preview" style={{ height: `${scale * height}px` }}>
        <iframe
          ref={frame}
          title="Preview of the embedded lab"
          width={width}
          height={height}
          sandbox={sandbox}
          style={{ scale: String(scale) }}
        />
      </div>
    </div>
  );
}
