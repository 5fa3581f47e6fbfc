/** A row of buttons, of which one is selected. */

interface Props<V extends string> {
  label: string;
  options: readonly { value: V; label: string }[];
  value: V;
  onChange(value: V): void;
  class?: string;
}

export function SegmentedControl<V extends string>(props: Props<V>) {
  return (
    <fieldset class={props.class ?? "segmented"} aria-label={props.label}>
      {props.options.map(({ value, label }) => (
        <button
          key={value}
          type="button"
          aria-pressed={value === props.value}
          onClick={() => value !== props.value && props.onChange(value)}
        >
          {label}
        </button>
      ))}
    </fieldset>
  );
}
