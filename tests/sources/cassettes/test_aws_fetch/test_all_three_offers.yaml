# Made-up prices in the source's shape, recorded from a loopback server (its port taken out).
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrock/current/region_index.json
  response:
    body:
      string: '{"regions": {"us-east-1": {"regionCode": "us-east-1", "currentVersionUrl":
        "/offers/v1.0/aws/AmazonBedrock/20260611200055/us-east-1/index.json"}}}'
    headers:
      content-length:
      - '146'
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrock/20260611200055/us-east-1/index.json
  response:
    body:
      string: '{"offerCode": "AmazonBedrock", "publicationDate": "2026-06-11T20:00:55Z",
        "products": {"SKU0": {"sku": "SKU0", "attributes": {"usagetype": "USE1-NovaPro-input-tokens",
        "regionCode": "us-east-1", "model": "Nova Pro"}}, "SKU1": {"sku": "SKU1",
        "attributes": {"usagetype": "USE1-NovaPro-output-tokens", "regionCode": "us-east-1",
        "model": "Nova Pro"}}}, "terms": {"OnDemand": {"SKU0": {"SKU0.TERM": {"priceDimensions":
        {"0": {"unit": "1K tokens", "description": "", "pricePerUnit": {"USD": "0.001"}}}}},
        "SKU1": {"SKU1.TERM": {"priceDimensions": {"0": {"unit": "1K tokens", "description":
        "", "pricePerUnit": {"USD": "0.002"}}}}}}}}'
    headers:
      content-length:
      - '629'
      content-type:
      - application/octet-stream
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrockFoundationModels/current/region_index.json
  response:
    body:
      string: '{"regions": {"us-east-1": {"regionCode": "us-east-1", "currentVersionUrl":
        "/offers/v1.0/aws/AmazonBedrockFoundationModels/20260611200055/us-east-1/index.json"}}}'
    headers:
      content-length:
      - '162'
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrockFoundationModels/20260611200055/us-east-1/index.json
  response:
    body:
      string: '{"offerCode": "AmazonBedrockFoundationModels", "publicationDate": "2026-06-11T20:00:55Z",
        "products": {"SKU0": {"sku": "SKU0", "attributes": {"usagetype": "USE1-MP:USE1_input_tokens_global_standard-Units",
        "regionCode": "us-east-1", "servicename": "Claude Haiku 4.5 (Amazon Bedrock
        Edition)"}}, "SKU1": {"sku": "SKU1", "attributes": {"usagetype": "USE1-MP:USE1_output_tokens_global_standard-Units",
        "regionCode": "us-east-1", "servicename": "Claude Haiku 4.5 (Amazon Bedrock
        Edition)"}}}, "terms": {"OnDemand": {"SKU0": {"SKU0.TERM": {"priceDimensions":
        {"0": {"unit": "1M tokens", "description": "", "pricePerUnit": {"USD": "1"}}}}},
        "SKU1": {"SKU1.TERM": {"priceDimensions": {"0": {"unit": "1M tokens", "description":
        "", "pricePerUnit": {"USD": "2"}}}}}}}}'
    headers:
      content-length:
      - '759'
      content-type:
      - application/octet-stream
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrockService/current/region_index.json
  response:
    body:
      string: '{"regions": {"us-east-1": {"regionCode": "us-east-1", "currentVersionUrl":
        "/offers/v1.0/aws/AmazonBedrockService/20260611200055/us-east-1/index.json"}}}'
    headers:
      content-length:
      - '153'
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
      - python-httpx/0.29.0
    method: GET
    uri: http://127.0.0.1/offers/v1.0/aws/AmazonBedrockService/20260611200055/us-east-1/index.json
  response:
    body:
      string: '{"offerCode": "AmazonBedrockService", "publicationDate": "2026-06-11T20:00:55Z",
        "products": {"SKU0": {"sku": "SKU0", "attributes": {"usagetype": "USE1-Claude4Sonnet-input-tokens-cross-region-global",
        "regionCode": "us-east-1", "model": "Claude Sonnet 4"}}, "SKU1": {"sku": "SKU1",
        "attributes": {"usagetype": "USE1-Claude4Sonnet-output-tokens-cross-region-global",
        "regionCode": "us-east-1", "model": "Claude Sonnet 4"}}}, "terms": {"OnDemand":
        {"SKU0": {"SKU0.TERM": {"priceDimensions": {"0": {"unit": "1K tokens", "description":
        "", "pricePerUnit": {"USD": "0.001"}}}}}, "SKU1": {"SKU1.TERM": {"priceDimensions":
        {"0": {"unit": "1K tokens", "description": "", "pricePerUnit": {"USD": "0.002"}}}}}}}}'
    headers:
      content-length:
      - '702'
      content-type:
      - application/octet-stream
    status:
      code: 200
      message: OK
version: 1
