import { Icon, type IconName } from "./Icon";

interface Props {
  icon: IconName;
  label: string;
  disabled?: boolean;
  "aria-pressed"?: boolean;
  onClick(): void;
}

/** A button that shows only an icon. Its label is its tooltip and its accessible name. */
export function IconButton({ icon, label, ...rest }: Props) {
  return (
    <button type="button" class="borderless" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
