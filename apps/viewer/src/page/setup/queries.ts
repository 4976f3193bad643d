import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { FileTable, SampleVerdict } from "../../server/setup/api.ts";
import { request } from "../data/request.ts";

/** Typing and dragging ask the server nothing until they have rested this long. */
const REST_MS = 400;

/** A value as JSON, once it has stopped changing. */
export function useDebouncedJson(value: object): string {
  const json = JSON.stringify(value);
  const [rested, setRested] = useState(json);
  useEffect(() => {
    const timer = setTimeout(() => setRested(json), REST_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return rested;
}

export function useFileTable(answers: string): UseQueryResult<FileTable> {
  return useAnswered("setup/files", answers);
}

export function useVerdict(answers: string | null, file: string): UseQueryResult<SampleVerdict> {
  return useAnswered(`setup/verdict?${new URLSearchParams({ file })}`, answers);
}

export function frameUrl(file: string): string {
  return `api/setup/frame?${new URLSearchParams({ file })}`;
}

function useAnswered<T>(path: string, body: string | null): UseQueryResult<T> {
  return useQuery({
    queryKey: [path, body],
    queryFn: body === null ? skipToken : ({ signal }) => request<T>(path, { method: "POST", body, signal }),
    placeholderData: keepPreviousData,
  });
}
