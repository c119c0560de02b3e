-- For wrk: request the paths in a file in turn, and print the result as JSON.
local requests, position = {}, 0

function init(arguments)
  for path in io.lines(arguments[1]) do
    table.insert(requests, wrk.format("GET", path))
  end
end

function request()
  position = position % #requests + 1
  return requests[position]
end

function done(summary, latency)
  local failed = 0
  for _, count in pairs(summary.errors) do failed = failed + count end
  print(string.format('{"rate": %f, "p99_ms": %f, "errors": %d}',
    summary.requests * 1e6 / summary.duration, latency:percentile(99) / 1e3, failed))
end
