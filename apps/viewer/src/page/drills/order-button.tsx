import type { ComponentProps, ReactNode } from "react";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  onPress(): void;
}

/** The second click of a double click would land on the next frame, so it is ignored. */
export function OrderButton({ onPress, className = "", ...button }: Props): ReactNode {
  return (
    <button
      className={`drill-order ${className}`}
      onClick={({ detail }) => detail > 1 || onPress()}
      {...button}
    />
  );
}
