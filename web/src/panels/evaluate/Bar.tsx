/** A table cell with a figure and a bar whose length is a share of the cell. */
export function Bar({ share, text, kind }: { share: number; text: string; kind: string }) {
  return (
    <td class={`bar bar-${kind}`}>
      <div>
        <span>{text}</span>
        <i style={{ "--share": Math.max(0, share) || 0 }} />
      </div>
    </td>
  );
}
