/** Line icons on a 24 by 24 grid. */

const PATHS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  rewind: "M6 5v14M19 6v12l-9-6z",
  back: "M14.5 6l-6 6 6 6",
  forward: "M9.5 6l6 6-6 6",
  up: "M6 14.5l6-6 6 6",
  down: "M6 9.5l6 6 6-6",
  expand: "M14 5h5v5M19 5l-5.5 5.5M10 19H5v-5M5 19l5.5-5.5",
  shrink: "M19 10h-5V5M14 10l5.5-5.5M5 14h5v5M10 14l-5.5 5.5",
  help: "M12 3a9 9 0 100 18 9 9 0 000-18zM9.5 9.5a2.5 2.5 0 114 2c-1 .7-1.5 1.2-1.5 2M12 16.8v.1",
  split: "M4 4h16v16H4zM10 4v16M10 13h10",
  add: "M12 5v14M5 12h14",
  paint: "M20 4l-9.5 9.5M10.5 13.5c-3-1-4.5 1-4.5 3 0 1.5-1 2.5-2 3 4 1 8.5-1 6.5-6z",
  move: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  erase: "M9 19l-5-5L14 4l7 7-8 8zM9 19h11M8.5 9.5l7 7",
  pick: "M12 6a6 6 0 100 12 6 6 0 000-12zM12 2v6M12 16v6M2 12h6M16 12h6",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 010 10h-4",
  redo: "M16 5l4 4-4 4M20 9H10a5 5 0 000 10h4",
  shuffle: "M20 12a8 8 0 11-2.5-5.8M18 2.5V7h-4.5",
  close: "M6 6l12 12M18 6L6 18",
  theme: "M20 14.5A8.5 8.5 0 119.5 4a7 7 0 0010.5 10.5z",
  logo: "M12 4v4M12 8L6 13v3M12 8l6 5v3M6 16l-3 4M6 16l3 4M18 16l-3 4M18 16l3 4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
