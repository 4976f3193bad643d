import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";

/**
 * Loads what a key names, one load at a time. Keys that come and go during a load are skipped, and the last value
 * stays until the next is ready, so a dragged slider neither floods the server nor flickers.
 */
export function useLatest<T extends {}>(
  wanted: string | null,
  load: (key: string) => Promise<T>,
): T | undefined {
  const [key, setKey] = useState(wanted);
  const { data, isFetching, failureCount } = useQuery({
    queryKey: [useId(), key],
    queryFn: key === null ? skipToken : () => load(key),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    retry: true,
  });
  if (wanted !== null && wanted !== key && (!isFetching || failureCount > 0)) setKey(wanted);
  return data;
}
