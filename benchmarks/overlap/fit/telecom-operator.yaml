openapi: 3.0.3
info: {title: BSS/OSS Gateway, version: '1.0', description: Northbound facade for subscriber and network systems.}
paths:
  /accounts/{ban}/bills:
    get:
      operationId: listBills
      summary: List invoices
      parameters:
      - name: ban
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: number}
                  dueDate: {type: string}
                  pdfUrl: {type: string}
  /cabinets/{id}/pair-swap:
    post:
      operationId: swapPair
      summary: Move a noisy line to a spare pair
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                circuitId: {type: string}
                sparePair: {type: string}
      responses:
        '200': {description: OK}
  /cdrs:
    get:
      operationId: listCdrs
      summary: Call records
      parameters:
      - name: msisdn
        in: query
        schema: {type: string}
      - name: from
        in: query
        schema: {type: string}
      - name: to
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  callee: {type: string}
                  seconds: {type: integer}
  /exchanges/{id}/copper-stop/blockers:
    post:
      operationId: copperBlockers
      summary: Find telecare lines that prevent copper switch-off
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lines:
                    type: array
                    items: {}
  /mnp/in:
    post:
      operationId: portIn
      summary: Port a number in from another carrier
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                msisdn: {type: string}
                accountNo: {type: string}
                pin: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  orderId: {type: string}
  /msisdn/free:
    get:
      operationId: searchMsisdn
      summary: Search available phone numbers
      parameters:
      - name: areaCode
        in: query
        schema: {type: string}
      - name: pattern
        in: query
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  numbers:
                    type: array
                    items: {}
  /sims/{iccid}/activate:
    post:
      operationId: activateSim
      summary: Activate SIM
      parameters:
      - name: iccid
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                planId: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  state: {type: string}
  /sims/{iccid}/usage:
    get:
      operationId: getUsage
      summary: Data used this cycle
      parameters:
      - name: iccid
        in: path
        required: true
        schema: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  bytes: {type: integer}
  /sites/{id}/nesting-hold:
    post:
      operationId: nestingHold
      summary: Bar mast climbs while protected birds nest
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                species: {type: string}
                until: {type: string}
      responses:
        '200': {description: OK}
  /sms/mt:
    post:
      operationId: submitMt
      summary: Send text message
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                from: {type: string}
                to: {type: string}
                text: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  msgId: {type: string}
  /storm/gensets:
    post:
      operationId: allocateGensets
      summary: Share portable generators among cell sites by battery left
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                region: {type: string}
                units: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  plan:
                    type: array
                    items: {}
  /tt:
    post:
      operationId: openTt
      summary: Open a support ticket
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                subject: {type: string}
                details: {type: string}
                priority: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  ticketId: {type: string}
  /wayleaves/{id}/rent-review:
    post:
      operationId: reviewRent
      summary: Recalculate a landowner's pole rent
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                poles: {type: integer}
                index: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  annual: {type: number}
