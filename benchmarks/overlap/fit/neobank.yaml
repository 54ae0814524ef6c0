openapi: 3.0.3
info: {title: Pebble Core Banking, version: '1.0', description: Backend of the Pebble mobile app.}
paths:
  /v1/otp/send:
    post:
      summary: Text a one-time code to the customer
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                phone_number: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  challenge_id: {type: string}
  /v1/customers/{customer_id}/gambling_block/cool_off:
    post:
      summary: Begin the waiting period before a gambling block lifts
      parameters:
      - name: customer_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                note_to_self_read: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  lifts_at: {type: string}
  /v1/fx/rate:
    get:
      summary: Exchange rate between two currencies
      parameters:
      - name: sell
        in: query
        schema: {type: string}
      - name: buy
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
                  rate: {type: number}
                  as_of: {type: string}
  /v1/outbound_payments:
    post:
      summary: Send money to a bank account
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                source_account: {type: string}
                iban: {type: string}
                amount: {type: integer}
                currency: {type: string}
                reference: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  payment_id: {type: string}
                  status: {type: string}
  /v1/cards:
    post:
      summary: Issue a virtual or plastic debit card
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                holder_id: {type: string}
                form_factor: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  card_id: {type: string}
                  last_four: {type: string}
                  expiry: {type: string}
  /v1/teens/{teen_id}/graduate:
    post:
      summary: End parental oversight on the eighteenth birthday
      parameters:
      - name: teen_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                hide_history_from_parent: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  adult_account_id: {type: string}
  /v1/accounts/{account_id}/balance:
    get:
      summary: Current and available balance
      parameters:
      - name: account_id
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
                  current: {type: integer}
                  available: {type: integer}
                  currency: {type: string}
  /v1/accounts/{account_id}/activity:
    get:
      summary: Money in and out of an account, newest first
      parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
      - name: from
        in: query
        schema: {type: string}
      - name: to
        in: query
        schema: {type: string}
      - name: cursor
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
                  transactions:
                    type: array
                    items: {}
  /v1/cards/{card_id}/freeze:
    post:
      summary: Freeze a card
      parameters:
      - name: card_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                reason: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  status: {type: string}
  /v1/identity_checks:
    post:
      summary: Start a passport and selfie check
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                customer_id: {type: string}
                document_type: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  check_id: {type: string}
                  status: {type: string}
  /v1/customers/{customer_id}/payday_stretch:
    get:
      summary: Which bills to defer so the money lasts until payday
      parameters:
      - name: customer_id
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
                  defer:
                    type: array
                    items: {}
                  shortfall: {type: integer}
  /v1/joint_accounts/{account_id}/separation:
    post:
      summary: Divide pots and bills between partners who are splitting up
      parameters:
      - name: account_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                shares: {type: object}
                bill_owners: {type: object}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  new_accounts:
                    type: array
                    items: {}
  /v1/savers/prize_draws:
    post:
      summary: Draw this month's winners, one entry per 50 saved
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                month: {type: string}
                prize_pool: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  winners:
                    type: array
                    items: {}
