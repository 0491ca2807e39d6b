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
    uri: http://127.0.0.1/api/retail/prices?api-version=2023-01-01-preview&$filter=serviceName%20eq%20%27Foundry%20Models%27%20and%20armRegionName%20eq%20%27eastus2%27
  response:
    body:
      string: ''
    headers:
      content-length:
      - '0'
      x-ms-ratelimit-retailprices-retry-after:
      - '0'
    status:
      code: 429
      message: Too Many Requests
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
    uri: http://127.0.0.1/api/retail/prices?api-version=2023-01-01-preview&$filter=serviceName%20eq%20%27Foundry%20Models%27%20and%20armRegionName%20eq%20%27eastus2%27
  response:
    body:
      string: '{"BillingCurrency": "USD", "Items": [{"currencyCode": "USD", "retailPrice":
        2.5, "armRegionName": "eastus2", "effectiveStartDate": "2026-03-01T00:00:00Z",
        "meterName": "5.4 inp Gl 1M Tokens", "productName": "Azure OpenAI GPT5", "unitOfMeasure":
        "1M", "type": "Consumption"}], "NextPageLink": "/api/retail/prices?$skip=1000"}'
    headers:
      content-length:
      - '324'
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
    uri: http://127.0.0.1/api/retail/prices?$skip=1000
  response:
    body:
      string: '{"BillingCurrency": "USD", "Items": [{"currencyCode": "USD", "retailPrice":
        15, "armRegionName": "eastus2", "effectiveStartDate": "2026-03-01T00:00:00Z",
        "meterName": "5.4 opt Gl 1M Tokens", "productName": "Azure OpenAI GPT5", "unitOfMeasure":
        "1M", "type": "Consumption"}], "NextPageLink": null}'
    headers:
      content-length:
      - '296'
    status:
      code: 200
      message: OK
version: 1
