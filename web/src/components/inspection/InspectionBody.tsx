/** An inspection's response, or else its error, its reason for being empty, or a progress bar. */

import "./inspection-body.css";
import type { ComponentChildren } from "preact";
import { ErrorMessage } from "../common/ErrorMessage";
import type { InspectionState } from "./useInspection";

interface Props<T> {
  state: InspectionState<T>;
  /** Shown under the reason for being empty: a button that removes the cause. */
  remedy?: ComponentChildren;
  children(value: T): ComponentChildren;
}

export function InspectionBody<T>({ state, remedy, children }: Props<T>) {
  const { value, isPending, emptyMessage, errorMessage } = state;
  return (
    <div class="inspection-body" aria-busy={isPending}>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {emptyMessage && <EmptyState message={emptyMessage}>{remedy}</EmptyState>}
      {value ? children(value) : isPending && !emptyMessage && <progress aria-label="Working" />}
    </div>
  );
}

export function EmptyState(props: { message: string; children: ComponentChildren }) {
  return (
    <div class="inspection-empty">
      <p>{props.message}</p>
      {props.children}
    </div>
  );
}
