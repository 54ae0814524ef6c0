openapi: 3.0.3
info: {title: Care Desk, version: '1.0', description: Everything our support agents' console talks to.}
paths:
  /cases:
    post:
      operationId: open_case
      description: Opens a new support case on behalf of a customer, with a subject and first message.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                customer_email: {type: string}
                subject: {type: string}
                message: {type: string}
                priority: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  case_id: {type: string}
  /households/{household_id}/goodwill-headroom:
    get:
      operationId: goodwill_headroom
      description: Works out how much apology credit this household may still be given, considering tenure and faults that were ours.
      parameters:
      - name: household_id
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
                  headroom: {type: number}
  /calls/{call_id}/audio:
    get:
      operationId: get_call_audio
      description: Downloads the recording of a phone call.
      parameters:
      - name: call_id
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
                  url: {type: string}
                  seconds: {type: integer}
  /cases/{case_id}/merge:
    post:
      operationId: merge_cases
      description: Folds duplicate cases into this one and closes them.
      parameters:
      - name: case_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                duplicate_ids:
                  type: array
                  items: {}
      responses:
        '200': {description: OK}
  /cases/{case_id}/replies:
    post:
      operationId: reply_to_case
      description: Adds a public reply or a private note to the case.
      parameters:
      - name: case_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                private: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  reply_id: {type: string}
  /executive-shifts/pick:
    post:
      operationId: pick_exec_cases
      description: Picks representative, low-risk complaints for a director's yearly day on the phones.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                director: {type: string}
                date: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  case_ids:
                    type: array
                    items: {}
  /customers/{customer_id}/broken-promises:
    get:
      operationId: broken_promises
      description: Shows things agents told this customer would happen that never did.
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
                  promises:
                    type: array
                    items: {}
  /cases/search:
    get:
      operationId: search_cases
      description: Finds cases that match free text, optionally narrowed by status or agent.
      parameters:
      - name: q
        in: query
        schema: {type: string}
      - name: status
        in: query
        schema: {type: string}
      - name: agent_id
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
                  cases:
                    type: array
                    items: {}
  /contact-costs/recharge:
    post:
      operationId: recharge_contacts
      description: Bills the cost of avoidable contacts to the product squad whose release caused them.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                release_id: {type: string}
                squad: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  contacts: {type: integer}
                  cost: {type: number}
  /translate:
    post:
      operationId: translate_message
      description: Renders a customer's message in the agent's language.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                text: {type: string}
                target_language: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  translation: {type: string}
  /cases/{case_id}/owner:
    put:
      operationId: assign_case
      description: Hands the case to an agent or a queue.
      parameters:
      - name: case_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                agent_id: {type: string}
                queue: {type: string}
      responses:
        '200': {description: OK}
  /agents/{agent_id}/breather:
    post:
      operationId: grant_breather
      description: After an abusive contact, gives the agent only gentle cases for the next hour without hurting their targets.
      parameters:
      - name: agent_id
        in: path
        required: true
        schema: {type: string}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                trigger_case_id: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  until: {type: string}
  /help-articles:
    post:
      operationId: write_article
      description: Adds an article to the help centre.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                title: {type: string}
                html: {type: string}
                section: {type: string}
                locale: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  article_id: {type: string}
