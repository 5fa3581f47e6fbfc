/** Stops a long engine call, or starts it again. It is one button, so that it keeps the focus. */

interface Props {
  isRunning: boolean;
  startLabel?: string;
  class?: string;
  disabled?: boolean;
  onStart(): void;
  onStop(): void;
}

export function StopButton({ isRunning, startLabel, onStart, onStop, ...attributes }: Props) {
  return (
    <button
      type="button"
      {...attributes}
      // The second click of a double click would undo the first.
      onClick={({ detail: clickCount }) => clickCount < 2 && (isRunning ? onStop() : onStart())}
    >
      {isRunning ? "Stop" : (startLabel ?? "Run again")}
    </button>
  );
}
