openapi: 3.0.3
info: {title: Gatehouse, version: '1.0', description: Workforce and customer sign-in.}
paths:
  /v2/carve-out/stragglers:
    get:
      summary: Divested staff still relying on us
      description: People in the sold division whose access outlives the transition agreement.
      parameters:
      - name: division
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
                  people:
                    type: array
                    items: {}
  /v2/groups/{groupId}/members/{id}:
    put:
      summary: Put a user in a group
      parameters:
      - name: groupId
        in: path
        required: true
        schema: {type: string}
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /v2/key-ceremonies/{id}/quorum-plan:
    post:
      summary: Plan custodian travel
      description: Picks key-share holders who can attend without sharing a flight.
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
                date: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  custodians:
                    type: array
                    items: {}
  /v2/principals:
    post:
      summary: Register a user account
      description: Creates the login and sends a welcome mail.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                email: {type: string}
                givenName: {type: string}
                familyName: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  principalId: {type: string}
  /v2/principals/{id}/factors:
    post:
      summary: Enrol a second factor
      description: Sets up an authenticator app or phone.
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
                kind: {type: string}
                phone: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  factorId: {type: string}
                  qrUri: {type: string}
  /v2/principals/{id}/freeze:
    post:
      summary: Suspend an account
      description: The person cannot sign in until reinstated.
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
                reason: {type: string}
      responses:
        '200': {description: OK}
  /v2/principals/{id}/seasonal-carryover:
    post:
      summary: Carry last season's floor clearances over to a returning temp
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
                season: {type: string}
                storeNo: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  carried:
                    type: array
                    items: {}
                  needsRetraining:
                    type: array
                    items: {}
  /v2/principals/{id}/sessions:
    delete:
      summary: Sign out everywhere
      description: Ends all of the user's active sessions.
      parameters:
      - name: id
        in: path
        required: true
        schema: {type: string}
      responses:
        '200': {description: OK}
  /v2/recovery:
    post:
      summary: Forgotten password
      description: Emails a link for choosing a new password.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                email: {type: string}
      responses:
        '200': {description: OK}
  /v2/signins:
    get:
      summary: Sign-in history
      description: Successful and failed attempts, newest first.
      parameters:
      - name: principalId
        in: query
        schema: {type: string}
      - name: since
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
                  ip: {type: string}
                  outcome: {type: string}
                  at: {type: string}
  /v2/tokens/renew:
    post:
      summary: Renew an access token
      description: Trades a refresh token for a fresh access token.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                refreshToken: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  accessToken: {type: string}
                  expiresIn: {type: integer}
  /v2/vouches:
    post:
      summary: Vouch for a locked-out colleague
      description: Two coworkers on the same shift attest in person to someone with no phone or badge.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                subjectId: {type: string}
                witnessIds:
                  type: array
                  items: {}
                siteCode: {type: string}
      responses:
        '200': {description: OK}
  /v2/works-council/unmaskings:
    post:
      summary: Seek works council consent to unmask a pseudonym
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                pseudonym: {type: string}
                grounds: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  hearingDate: {type: string}
