openapi: 3.0.3
info: {title: Practice Services, version: '1.0', description: Matter support for fee earners and business services.}
paths:
  /api/addContact:
    post:
      description: Save a new contact in the firm's address book.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string}
                organisation: {type: string}
                email: {type: string}
      responses:
        '200': {description: OK}
  /api/allocateTraineeSeats:
    post:
      description: Assign trainees to their next six-month departments, ensuring one contentious seat.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                intake: {type: string}
      responses:
        '200': {description: OK}
  /api/companyOfficers:
    get:
      description: Look up the directors of a registered company.
      parameters:
      - name: company_number
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /api/contestOrigination:
    post:
      description: Dispute which partner gets the credit for bringing in a client.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                client_id: {type: string}
                claimed_share: {type: number}
      responses:
        '200': {description: OK}
  /api/convertToPdf:
    post:
      description: Convert a Word document to PDF.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                document_id: {type: string}
      responses:
        '200': {description: OK}
  /api/dischargeUndertaking:
    post:
      description: Mark a solicitor's undertaking as fulfilled once the other side releases us.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                undertaking_id: {type: string}
                release_letter: {type: string}
      responses:
        '200': {description: OK}
  /api/documentVersions:
    get:
      description: List the earlier versions of a file.
      parameters:
      - name: document_id
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /api/issueBill:
    post:
      description: Finalise an invoice and email it to the client.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                invoice_id: {type: string}
      responses:
        '200': {description: OK}
  /api/offerCostsExposure:
    get:
      description: Show the costs consequences if the client fails to beat a settlement offer at trial.
      parameters:
      - name: matter
        in: query
        schema: {type: string}
      - name: offer_id
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /api/recordTime:
    post:
      description: Record a billable time entry.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                matter: {type: string}
                minutes: {type: integer}
                narrative: {type: string}
      responses:
        '200': {description: OK}
  /api/releaseOriginalWill:
    post:
      description: Release an original will from the strongroom to the executors.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                packet_no: {type: string}
                death_certificate: {type: string}
      responses:
        '200': {description: OK}
  /api/searchJudgments:
    get:
      description: Search court decisions by keyword or citation.
      parameters:
      - name: query
        in: query
        schema: {type: string}
      - name: court
        in: query
        schema: {type: string}
      responses:
        '200': {description: OK}
  /api/uploadDocument:
    post:
      description: Upload a file into a folder.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                folder_id: {type: string}
                filename: {type: string}
                content: {type: string}
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                type: object
                properties:
                  document_id: {type: string}
