import { useId } from "preact/hooks";

interface Props {
  label: string;
  features: string[];
  /** Counted from 1, as in settings. */
  value: number;
  /** Adds an option for the value 0. */
  zeroLabel?: string;
  onChange(value: number): void;
}

export function FeatureSelect({ label, features, value, zeroLabel, onChange }: Props) {
  const id = useId();
  return (
    <div class="control">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={(event) => onChange(Number(event.currentTarget.value))}
      >
        {zeroLabel && <option value={0}>{zeroLabel}</option>}
        {features.map((name, i) => (
          <option key={i} value={i + 1}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
