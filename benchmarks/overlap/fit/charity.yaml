openapi: 3.0.3
info: {title: Open Hands Supporter Services, version: '1.0', description: Fundraising and programme tools for staff and volunteers.}
paths:
  /do-not-email:
    post:
      operationId: suppressAddress
      summary: Opt an address out of all email
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                email: {type: string}
      responses:
        '200': {description: OK}
  /food-parcels/compose:
    post:
      operationId: composeParcel
      summary: Plan a parcel for a household with no cooker
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                adults: {type: integer}
                children: {type: integer}
                hasKettle: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  items:
                    type: array
                    items: {}
  /appeals/{id}/send:
    post:
      operationId: sendAppeal
      summary: Send an email appeal
      description: Sends the campaign to everyone in its audience.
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
                  recipients: {type: integer}
  /legacies/{id}/residue:
    post:
      operationId: estimateResidue
      summary: Estimate our share of an estate
      description: Allows for a life tenant and the other charities in the will.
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
                estateValue: {type: number}
                priorGifts: {type: number}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  expected: {type: number}
  /regular-gifts:
    post:
      operationId: startRegularGift
      summary: Start a monthly gift
      description: Sets up a recurring charge on a saved payment method.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                supporterId: {type: string}
                amount: {type: number}
                interval: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  regularGiftId: {type: string}
  /funds/{id}/repurpose:
    post:
      operationId: repurposeFund
      summary: Free money left over from a finished appeal
      description: Records the trustees' decision to apply restricted gifts to a similar cause.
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
                newPurpose: {type: string}
                minuteRef: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  released: {type: number}
  /supporters/{id}:
    patch:
      operationId: amendSupporter
      summary: Change a supporter's contact details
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
                email: {type: string}
                phone: {type: string}
                address: {type: string}
      responses:
        '200': {description: OK}
  /sponsorships/{id}/rematch:
    post:
      operationId: rematchSponsor
      summary: Pair a sponsor with another child when theirs leaves school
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
                farewellLetterSent: {type: boolean}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  childRef: {type: string}
  /regular-gifts/{id}:
    delete:
      operationId: stopRegularGift
      summary: Stop a monthly gift
      description: No further payments are collected.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /events/{id}/guests:
    get:
      operationId: listGuests
      summary: See who has registered for an event
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      - name: page
        in: query
        schema: {type: integer}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  guests:
                    type: array
                    items: {}
  /gifts:
    post:
      operationId: takeGift
      summary: Take a one-off card donation
      description: Charges the supporter's card straight away.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                amount: {type: number}
                currency: {type: string}
                cardToken: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  giftId: {type: string}
                  status: {type: string}
  /volunteers/{id}/background-check:
    post:
      operationId: orderCheck
      summary: Request a criminal record check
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
                level: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  checkId: {type: string}
  /collection-tins/{id}/count:
    post:
      operationId: countTin
      summary: Record a tin's seal and two-witness count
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
                sealNumber: {type: string}
                witnesses:
                  type: array
                  items: {}
                total: {type: number}
      responses:
        '200': {description: OK}
