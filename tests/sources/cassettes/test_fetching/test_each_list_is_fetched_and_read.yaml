# Made-up rows in each source's shape, recorded from a loopback server (its port removed).
interactions:
- request:
    body: ''
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      host:
      - 127.0.0.1
      user-agent:
      - ratecard
    method: GET
    uri: http://127.0.0.1/litellm
  response:
    body:
      string: '{"acme-1": {"litellm_provider": "acme", "mode": "chat", "input_cost_per_token":
        3e-06, "output_cost_per_token": 1.5e-05}}'
    headers:
      content-length:
      - '121'
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      host:
      - 127.0.0.1
      user-agent:
      - ratecard
    method: GET
    uri: http://127.0.0.1/modelsdev
  response:
    body:
      string: '{"acme": {"id": "acme", "models": {"acme-1": {"id": "acme-1", "last_updated":
        "2026-03-01", "cost": {"input": 3, "output": 15}}}}}'
    headers:
      content-length:
      - '130'
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      host:
      - 127.0.0.1
      user-agent:
      - ratecard
    method: GET
    uri: http://127.0.0.1/genai-prices
  response:
    body:
      string: '[{"id": "acme", "models": [{"id": "acme-1", "match": {"equals": "acme-1"},
        "prices": {"input_mtok": 3, "output_mtok": 15}}]}]'
    headers:
      content-length:
      - '125'
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      host:
      - 127.0.0.1
      user-agent:
      - ratecard
    method: GET
    uri: http://127.0.0.1/openrouter
  response:
    body:
      string: '{"data": [{"id": "acme/acme-1", "pricing": {"prompt": "0.000003", "completion":
        "0.000015"}}], "links": {"next": null}}'
    headers:
      content-length:
      - '119'
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers:
      accept:
      - '*/*'
      accept-encoding:
      - gzip, deflate
      connection:
      - keep-alive
      host:
      - 127.0.0.1
      user-agent:
      - ratecard
    method: GET
    uri: http://127.0.0.1/vercel
  response:
    body:
      string: '{"object": "list", "data": [{"id": "acme/acme-1", "type": "language",
        "pricing": {"input": "0.000003", "output": "0.000015"}}]}'
    headers:
      content-length:
      - '127'
    status:
      code: 200
      message: OK
version: 1
