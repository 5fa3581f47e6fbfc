import { IconButton } from "../components/common/IconButton";
import { canStackMapAndPane, layout } from "../state/layout";
import { isPaneMaximized } from "../state/panes";

/** In the stacked layout, gives the map's space to the pane under it, and back. */
export function MaximizeButton() {
  if (layout.value !== "stacked" || !canStackMapAndPane.value) return null;
  const isMaximized = isPaneMaximized.value;
  return (
    <IconButton
      icon={isMaximized ? "down" : "up"}
      label={isMaximized ? "Show the map" : "Hide the map"}
      onClick={() => (isPaneMaximized.value = !isMaximized)}
    />
  );
}
